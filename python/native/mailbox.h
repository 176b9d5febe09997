// Carries pictures from any of Python's threads to a window's. A sender packs its picture into a
// slot, on its own stream, and the reader takes the newest that is finished. Neither waits for the
// other, and no slot is written while it is read, so every picture arrives whole or not at all.
#pragma once

#include "python/native/stream.h"

typedef struct sb_letter {
    uint64_t number; // from 1, in the order of sending
    VkExtent2D size;
    bool is_sky;
    int device;   // that holds the pixels, or SB_ON_HOST
    void *pixels; // packed RGBA8
} sb_letter;

static inline size_t sb_letter_bytes(const sb_letter *letter)
{
    return (size_t)letter->size.width * letter->size.height * 4;
}

typedef struct sb_mailbox sb_mailbox;

sb_mailbox *sb_mailbox_create(sb_error *error);
void sb_mailbox_destroy(sb_mailbox *mailbox); // accepts NULL

// For the reader: frees the slots. What is sent afterwards is dropped.
void sb_mailbox_close(sb_mailbox *mailbox);

bool sb_mailbox_send(sb_mailbox *mailbox, const sb_array *picture, sb_cuda_stream stream,
                     bool is_sky, sb_error *error);

// The number of the last picture that was sent, and has not been lost to a failure.
uint64_t sb_mailbox_newest(sb_mailbox *mailbox);

// Leaves `letter` zeroed if nothing has been finished that is newer than the last one taken.
// Otherwise its pixels are the reader's until sb_mailbox_give_back.
bool sb_mailbox_take(sb_mailbox *mailbox, sb_letter *letter, sb_error *error);
void sb_mailbox_give_back(sb_mailbox *mailbox);
