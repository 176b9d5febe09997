// Cuts the packets into stretches, and leaves out those that no wanted frame needs.
#include "video/lanes.h"

enum {
    PACKETS_AHEAD = 128, // of a lane's decoder
    MOST_HELD = 600,
    // Each stretch ends with its decoder running dry, which is worth it only for so many frames
    // done in parallel, or left out.
    SHORTEST_STRETCH = 12,
    FEWEST_LEFT_OUT = 4,
    // Decoders restart one at a time, so this many can be kept busy.
    RESTARTS_IN_A_STRETCH = 5,
};

typedef struct dealer {
    sb_lanes *lanes;
    uint32_t turn;
    uint32_t dealt;   // in this stretch
    int64_t begin_ns; // of this stretch; earlier frames were the last one's
    int64_t read_ns;  // where the frames that have been read end, wanted or not
    sb_queue held;    // packets that are needed only if a wanted one follows in this stretch
} dealer;

static bool is_wanted(const dealer *d, const sb_packet *packet)
{
    const sb_decoding_desc *desc = &d->lanes->desc;
    return packet->wanted && packet->begin_ns >= d->begin_ns &&
           (packet->end_ns > d->lanes->from_ns || packet->last) &&
           (!desc->wants || desc->wants(desc->data, packet->index));
}

static bool deal(dealer *d, sb_item *item)
{
    d->dealt++;
    return sb_lanes_put(d->lanes, &d->lanes->lanes[d->turn].packets, PACKETS_AHEAD, item);
}

// Takes the packet's data.
static bool offer(dealer *d, sb_packet packet)
{
    sb_item *item = packet.data ? sb_lanes_new_item(d->lanes, SB_ITEM_PACKET) : NULL;
    if (!item) {
        av.av_packet_free(&packet.data);
        return false;
    }
    d->read_ns = SB_MAX(d->read_ns, packet.begin_ns + d->lanes->packets->frame_ns);
    packet.wanted = is_wanted(d, &packet);
    item->packet = packet;
    sb_queue_push(&d->held, item);
    bool goes_on = true;
    if (packet.wanted || d->held.count > MOST_HELD)
        while (goes_on && d->held.count)
            goes_on = deal(d, sb_queue_pop(&d->held));
    return goes_on;
}

// In an open group, some frames come after an entry but are shown before it, and need frames on
// both sides. This stretch decodes the entry for their sake, and the next one for its own.
static bool finish_open_group(dealer *d, int64_t entry_ns)
{
    const sb_packet *next;
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && (next = sb_packets_peek(d->lanes->packets, i)); i++) {
        if (i > 0 && (next->begin_ns >= entry_ns || next->follows_damage))
            break;
        sb_packet copy = *next;
        copy.data = av.av_packet_clone(next->data);
        copy.wanted &= i > 0;
        goes_on = offer(d, copy);
    }
    return goes_on;
}

static bool cut(dealer *d, int64_t entry_ns)
{
    const bool goes_on = finish_open_group(d, entry_ns);
    sb_queue_clear(&d->held);
    d->begin_ns = entry_ns;
    if (!goes_on || d->dealt == 0)
        return goes_on;
    if (!deal(d, sb_lanes_new_item(d->lanes, SB_ITEM_NEXT_LANE)))
        return false;
    d->turn = (d->turn + 1) % d->lanes->count;
    d->dealt = 0;
    return true;
}

static bool report_damage(dealer *d)
{
    sb_queue_clear(&d->held);
    sb_item *item = sb_lanes_new_item(d->lanes, SB_ITEM_DAMAGE);
    if (item) {
        item->error = d->lanes->packets->damage;
        item->frame.begin_ns = d->read_ns;
    }
    return deal(d, item);
}

static bool should_cut(const dealer *d, const sb_packet *packet)
{
    const uint32_t restart = d->lanes->restart_frames;
    const uint32_t shortest = SB_MAX(SHORTEST_STRETCH, RESTARTS_IN_A_STRETCH * restart);
    return packet->entry == SB_ENTRY_CLEAN && (d->held.count >= FEWEST_LEFT_OUT + restart ||
                                               (d->lanes->count > 1 && d->dealt >= shortest));
}

void sb_lanes_deal(void *lanes)
{
    dealer d = {lanes, .begin_ns = INT64_MIN};
    sb_packets *packets = d.lanes->packets;
    sb_trace_name_thread(d.lanes->desc.trace, "video reader");
    bool goes_on = true;
    sb_packet packet;
    for (const sb_packet *next; goes_on && (next = sb_packets_peek(packets, 0));)
        goes_on = (!next->follows_damage || report_damage(&d)) &&
                  (!should_cut(&d, next) || cut(&d, next->begin_ns)) &&
                  sb_packets_take(packets, &packet) && offer(&d, packet);
    if (goes_on && (!packets->after_damage || report_damage(&d)))
        deal(&d, sb_lanes_new_item(d.lanes, SB_ITEM_END));
    sb_queue_clear(&d.held);
}
