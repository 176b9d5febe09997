// A track's packets in the order of decoding, each with its frame's place in the order of display.
// That comes from looking a few packets ahead, so it is known without decoding anything.
#pragma once

#include "video/container.h"

typedef enum sb_entry {
    SB_ENTRY_NONE,
    // H.264's recovery points: a decoder can begin here, but will miss frames that later ones name.
    SB_ENTRY_ROUGH,
    SB_ENTRY_CLEAN,
} sb_entry;

typedef struct sb_packet {
    AVPacket *data;
    sb_entry entry;
    bool follows_damage;
    bool numbered;
    bool last;   // to be shown
    bool wanted; // false for a frame that is not shown, such as one that an edit list hides
    int64_t index, begin_ns, end_ns;
} sb_packet;

enum {
    SB_PACKETS_AHEAD = 40 // encoders reorder by up to 16 frames
};

typedef struct sb_packets {
    sb_container *container;
    sb_packet ahead[SB_PACKETS_AHEAD];
    uint32_t count;
    bool ended;
    sb_error damage;   // the latest
    bool after_damage; // no packet has been read since; at the end, the file is cut short
    int64_t frame_ns;  // how long a frame usually lasts

    int64_t origin;            // the first frame's timestamp, in the track's units
    int64_t first_ns;          // frames before this cannot be decoded
    int64_t uncertain_ns;      // frames may be missing from here on
    int64_t last_offset_bytes; // in the file, of the last packet read
    sb_packet last_numbered;   // without its data
    AVPacket *new_header;      // the last that changed the codec's header
} sb_packets;

// Reads the first packets, and fails if there is no frame. Destroy it even then.
bool sb_packets_init(sb_packets *packets, sb_container *container, sb_error *error);
void sb_packets_destroy(sb_packets *packets);

// One of the next packets, from 0, or NULL. It stays where it is.
const sb_packet *sb_packets_peek(sb_packets *packets, uint32_t place);

// False at the end. Release packet->data with av_packet_free.
bool sb_packets_take(sb_packets *packets, sb_packet *packet);

// Goes to an entry at or before that time. Not for a pipe.
bool sb_packets_seek(sb_packets *packets, int64_t time_ns, sb_error *error);
