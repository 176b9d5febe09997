// The viewer's keys, and scripts that press them at given frames.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef enum sb_key {
    SB_KEY_NEXT_PATH,
    SB_KEY_CUDA, // these three are in sb_path's order
    SB_KEY_GLSL,
    SB_KEY_INLINE,
    SB_KEY_CUBES,
    SB_KEY_SMALLER,
    SB_KEY_LARGER,
    SB_KEY_SPIN,
    SB_KEY_LEFT,
    SB_KEY_RIGHT,
    SB_KEY_UP,
    SB_KEY_DOWN,
    SB_KEY_BALL,
    SB_KEY_MATERIALS,
    SB_KEY_CROSS,
    SB_KEY_DIFFERENCE,
    SB_KEY_DARKER,
    SB_KEY_BRIGHTER,
    SB_KEY_AUTO_EXPOSURE,
    SB_KEY_TONE_CURVE,
    SB_KEY_PREVIOUS_FILE,
    SB_KEY_NEXT_FILE,
    SB_KEY_PAUSE, // from here to SB_KEY_LOOP, for video
    SB_KEY_PREVIOUS_FRAME,
    SB_KEY_NEXT_FRAME,
    SB_KEY_BACK,
    SB_KEY_FORWARD,
    SB_KEY_BEGINNING,
    SB_KEY_LOOP,
    SB_KEY_VSYNC,
    SB_KEY_FULL_SCREEN,
    SB_KEY_SCREENSHOT,
    SB_KEY_HUD,
    SB_KEY_HELP,
    SB_KEY_RESET,
    SB_KEY_QUIT,
    SB_KEY_COUNT,
} sb_key;

// By sb_key, and ending with NULL. A key that types a character is named by it.
extern const char *const sb_key_names[SB_KEY_COUNT + 1];

// Takes a name in either case.
bool sb_key_find(const char *name, sb_key *key);

// What a keystroke in the window means, if anything. Only some keys repeat while they are held.
bool sb_key_from_window(const char *name, bool repeated, sb_key *key);

typedef struct sb_key_press {
    uint32_t frame; // it comes before this frame, counting from 0
    sb_key key;
} sb_key_press;

// In order of frame, and otherwise as written. Release `presses` with free.
typedef struct sb_key_script {
    sb_key_press *presses;
    size_t count;
} sb_key_script;

// Adds "FRAME:KEY,FRAME:KEY,..." to the script, or fails with SB_ERROR_USAGE.
bool sb_key_script_add(sb_key_script *script, const char *text, sb_error *error);
