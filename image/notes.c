#include "image/notes.h"

#include <stdarg.h>
#include <stdio.h>

void sb_image_notes_add(sb_image_notes *notes, const char *format, ...)
{
    if (notes->warning_count == SB_COUNT(notes->warnings))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notes->warnings[notes->warning_count++], sizeof notes->warnings[0], format,
              arguments);
    va_end(arguments);
}
