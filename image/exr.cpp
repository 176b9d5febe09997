// The C++ library, because the C ones refuse DWA compression or stop at half's range.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiView.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

extern "C" {
#include "base/file.h"
#include "base/process.h"
#include "base/thread.h"
#include "image/codec.h"
#include "image/layers.h"
#include "image/pixel.h"
}

namespace
{

// The rows of one call are shared out among the library's threads. DWAB packs 256 together.
constexpr int ROWS_PER_READ = 2048;
constexpr uint32_t ROWS_PER_BAND = 256;
constexpr int MAX_DATA_SIZE = 4 * SB_MAX_PANORAMA_WIDTH;

class BlobStream : public Imf::IStream
{
  public:
    explicit BlobStream(sb_blob file) : IStream(""), file_(file)
    {
    }
    bool read(char *bytes, int count) override
    {
        if (offset_ > file_.size || static_cast<size_t>(count) > file_.size - offset_) {
            ran_out_ = true;
            throw std::runtime_error(SB_CUT_SHORT);
        }
        std::memcpy(bytes, static_cast<const char *>(file_.data) + offset_,
                    static_cast<size_t>(count));
        offset_ += static_cast<size_t>(count);
        return offset_ < file_.size;
    }
    uint64_t tellg() override
    {
        return offset_;
    }
    void seekg(uint64_t offset) override
    {
        offset_ = offset;
    }
    bool ran_out() const
    {
        return ran_out_;
    }

  private:
    sb_blob file_;
    uint64_t offset_ = 0;
    bool ran_out_ = false;
};

class FileStream : public Imf::OStream
{
  public:
    explicit FileStream(FILE *stream) : OStream(""), stream_(stream)
    {
    }
    void write(const char *bytes, int count) override
    {
        fwrite(bytes, 1, static_cast<size_t>(count), stream_);
    }
    uint64_t tellp() override
    {
        return static_cast<uint64_t>(sb_output_tell(stream_));
    }
    void seekp(uint64_t offset) override
    {
        sb_output_seek(stream_, static_cast<int64_t>(offset));
    }

  private:
    FILE *stream_;
};

void start_threads()
{
    static std::once_flag once;
    std::call_once(once, [] { Imf::setGlobalThreadCount(static_cast<int>(sb_core_count())); });
}

uint32_t span(int first, int last)
{
    return static_cast<uint32_t>(std::clamp<int64_t>(int64_t{last} - first + 1, 0, UINT32_MAX));
}

// The names of red, green, blue and alpha, or null for those that are not wanted.
Imf::FrameBuffer rgba_slices(const sb_image &image, const Imath::Box2i &window,
                             const char *const names[4])
{
    const size_t pixel_bytes = sb_pixel_bytes(image.format);
    const Imf::PixelType type = image.format == SB_PIXEL_RGBA16F ? Imf::HALF : Imf::FLOAT;
    Imf::FrameBuffer slices;
    for (size_t c = 0; c < 4; c++)
        if (names[c])
            slices.insert(names[c],
                          Imf::Slice::Make(
                              type, static_cast<char *>(image.pixels) + c * pixel_bytes / 4, window,
                              pixel_bytes, pixel_bytes * image.width, 1, 1, c == 3 ? 1 : 0));
    return slices;
}

// Fills the rows of `window`, which is as wide as the data, in `pixels`.
using RowReader = std::function<void(const sb_image &pixels, const Imath::Box2i &window)>;

RowReader open_layer(BlobStream &stream, const Imf::Header &header, sb_layer layer)
{
    start_threads();
    stream.seekg(0);
    const std::string first = layer.channels[0] ? layer.channels[0] : "";
    const std::string prefix = first.substr(0, first.rfind('.') + 1);
    const Imf::Channel *chroma = header.channels().findChannel(prefix + "RY");
    if (layer.part == 0 && first == prefix + "Y" && chroma &&
        header.channels()[first].type == Imf::HALF) {
        auto file =
            std::make_shared<Imf::RgbaInputFile>(stream, prefix.substr(0, prefix.size() - 1));
        return [file](const sb_image &image, const Imath::Box2i &window) {
            file->setFrameBuffer(
                Imf::ComputeBasePointer(static_cast<Imf::Rgba *>(image.pixels), window), 1,
                image.width);
            file->readPixels(window.min.y, window.max.y);
        };
    }
    // The library fills in a channel that the file does not have.
    const std::array<const char *, 4> absent = {"\1R", "\1G", "\1B", "\1A"};
    for (size_t c = 0; c < 4; c++)
        layer.channels[c] = layer.channels[c] ? layer.channels[c] : absent[c];
    auto file = std::make_shared<Imf::MultiPartInputFile>(stream);
    return [file, layer](const sb_image &image, const Imath::Box2i &window) {
        Imf::InputPart part(*file, static_cast<int>(layer.part));
        part.setFrameBuffer(rgba_slices(image, window, layer.channels));
        part.readPixels(window.min.y, window.max.y);
        const size_t bytes = sb_pixel_bytes(image.format) / 4;
        const size_t count =
            layer.grey ? size_t{image.width} * span(window.min.y, window.max.y) : 0;
        for (size_t i = 0; i < count; i++) {
            char *pixel = static_cast<char *>(image.pixels) + 4 * i * bytes;
            std::memcpy(pixel + bytes, pixel, bytes);
            std::memcpy(pixel + 2 * bytes, pixel, bytes);
        }
    };
}

// The picture is the display window. A render may store more than that, or less, and then its rows
// pass through a band as wide as the data.
bool read_display(const RowReader &read, const Imf::Header &header, const sb_image &image,
                  sb_error *error)
{
    const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();
    const bool direct = data.min.x == display.min.x && data.max.x == display.max.x;
    const int rows = direct ? ROWS_PER_READ : ROWS_PER_BAND;
    sb_image band = image;
    band.width = span(data.min.x, data.max.x);
    band.height = std::min<uint32_t>(ROWS_PER_BAND, image.height);
    std::vector<char> storage(direct ? 0 : sb_image_bytes(&band));
    if (data != display)
        std::memset(image.pixels, 0, sb_image_bytes(&image));

    const size_t pixel_bytes = sb_pixel_bytes(image.format);
    const int left = std::max(data.min.x, display.min.x);
    const size_t row_bytes = span(left, std::min(data.max.x, display.max.x)) * pixel_bytes;
    const int bottom = std::min(data.max.y, display.max.y);
    for (int top = std::max(data.min.y, display.min.y); row_bytes && top <= bottom; top += rows) {
        if (!sb_check_interrupt(error))
            return false;
        const int last = std::min(top + rows - 1, bottom);
        const uint32_t first_row = span(display.min.y, top - 1);
        band.pixels = direct ? sb_image_row(&image, first_row) : storage.data();
        read(band, {{data.min.x, top}, {data.max.x, last}});
        for (uint32_t y = 0; !direct && y < span(top, last); y++)
            std::memcpy(static_cast<char *>(sb_image_row(&image, first_row + y)) +
                            span(display.min.x, left - 1) * pixel_bytes,
                        static_cast<char *>(sb_image_row(&band, y)) +
                            span(data.min.x, left - 1) * pixel_bytes,
                        row_bytes);
    }
    return true;
}

// The library makes room for an attribute before it finds out that the file is not so long.
void check_attribute_sizes(BlobStream &stream)
{
    const uint64_t start = stream.tellg();
    for (char text[Imf::Name::SIZE + 1];;) {
        Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, text);
        if (!*text)
            break;
        Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, text);
        uint32_t size = 0;
        Imf::Xdr::read<Imf::StreamIO>(stream, size);
        stream.seekg(stream.tellg() + size);
    }
    stream.seekg(start);
}

// The headers alone, because opening the file allocates tables of the size that it claims.
std::vector<Imf::Header> read_headers(BlobStream &stream)
{
    int version = 0;
    stream.seekg(sizeof Imf::MAGIC);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    std::vector<Imf::Header> headers;
    for (char next = 1; next;) {
        check_attribute_sizes(stream);
        Imf::Header &header = headers.emplace_back();
        header.readFrom(stream, version);
        header.sanityCheck(Imf::isTiled(version), Imf::isMultiPart(version));
        if (!Imf::isMultiPart(version))
            break;
        stream.read(&next, 1);
        stream.seekg(stream.tellg() - 1);
    }
    return headers;
}

bool choose_layer(const std::vector<Imf::Header> &headers, sb_decoding *decoding, sb_layer *layer,
                  sb_error *error)
{
    std::vector<sb_channel> channels;
    for (size_t part = 0; part < headers.size(); part++) {
        const Imf::Header &header = headers[part];
        for (auto it = header.channels().begin(); it != header.channels().end(); ++it) {
            std::string view = header.hasView() ? header.view() : "";
            if (Imf::hasMultiView(header) && !Imf::multiView(header).empty())
                view = Imf::viewFromChannelName(it.name(), Imf::multiView(header));
            channels.push_back({it.name(), headers.size() > 1 ? header.name().c_str() : "",
                                view == "left"    ? "left"
                                : view == "right" ? "right"
                                                  : "",
                                part});
        }
    }
    return sb_layer_choose(channels.data(), channels.size(), decoding->options, decoding->notes,
                           layer, error);
}

sb_stored describe(const Imf::Header &header, const sb_layer &layer)
{
    const Imath::Box2i &display = header.displayWindow();
    const bool half = std::all_of(layer.channels, layer.channels + 3, [&](const char *name) {
        return !name || header.channels()[name].type == Imf::HALF;
    });
    const bool opaque = !layer.channels[3] && header.dataWindow() == display;
    sb_stored stored = {};
    stored.image = {span(display.min.x, display.max.x),
                    span(display.min.y, display.max.y),
                    half ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA32F,
                    opaque ? SB_ALPHA_OPAQUE : SB_ALPHA_PREMULTIPLIED,
                    true,
                    nullptr};
    stored.one_eye = layer.one_eye;
    return stored;
}

// The first part speaks for those that say nothing.
sb_colour_space find_colour(const Imf::Header &part, const Imf::Header &first,
                            sb_image_notes *notes)
{
    sb_colour_space space = {};
    for (const Imf::Header *header : {&part, &first}) {
        if (Imf::hasChromaticities(*header)) {
            const auto &[red, green, blue, white] = Imf::chromaticities(*header);
            space.primaries = {
                {red.x, red.y}, {green.x, green.y}, {blue.x, blue.y}, {white.x, white.y}};
            break;
        }
        if (const auto *name = header->findTypedAttribute<Imf::StringAttribute>("colorInteropID"))
            return sb_colour_space_from_name(name->value().c_str(), notes);
    }
    return space;
}

bool decode(BlobStream &stream, sb_decoding *decoding, sb_error *error)
{
    const std::vector<Imf::Header> headers = read_headers(stream);
    sb_layer layer;
    if (!choose_layer(headers, decoding, &layer, error))
        return false;
    const Imf::Header &header = headers[layer.part];
    decoding->notes->is_exr_cube = Imf::hasEnvmap(header) &&
                                   Imf::envmap(header) == Imf::ENVMAP_CUBE &&
                                   decoding->options->from == SB_FROM_AUTO;

    sb_stored stored = describe(header, layer);
    stored.colour = find_colour(header, headers[0], decoding->notes);
    sb_image image = stored.image;
    if (!sb_decoding_start(decoding, &stored, &image.pixels, error))
        return false;
    const Imath::V2i extent = header.dataWindow().size();
    if (std::max(extent.x, extent.y) >= MAX_DATA_SIZE)
        return sb_fail(error, SB_ERROR_LIMIT, "its data window is past the limit of %d a side",
                       MAX_DATA_SIZE);
    return !image.pixels || read_display(open_layer(stream, header, layer), header, image, error);
}

bool encode(const sb_encoding *encoding, sb_error *error)
{
    sb_image band = encoding->image;
    const char *const names[] = {"R", "G", "B", band.alpha == SB_ALPHA_OPAQUE ? nullptr : "A"};
    const int width = static_cast<int>(band.width);
    Imf::Header header(width, static_cast<int>(band.height));
    header.compression() = Imf::ZIP_COMPRESSION;
    for (const char *name : names)
        if (name)
            header.channels().insert(
                name, Imf::Channel(band.format == SB_PIXEL_RGBA16F ? Imf::HALF : Imf::FLOAT));

    if (sb_output_tell(encoding->stream) < 0)
        return sb_fail(error, SB_ERROR_IO, "EXR needs a file that can seek, not a pipe");
    start_threads();
    FileStream stream(encoding->stream);
    Imf::OutputFile file(stream, header);
    band.height = std::min(band.height, ROWS_PER_BAND);
    std::vector<char> storage(sb_image_bytes(&band));
    band.pixels = storage.data();
    for (uint32_t top = 0; top < encoding->image.height; top += band.height) {
        const uint32_t count = std::min(band.height, encoding->image.height - top);
        for (uint32_t y = 0; y < count; y++)
            if (!sb_encoding_row(encoding, top + y, sb_image_row(&band, y), error))
                return false;
        const Imath::Box2i window({0, static_cast<int>(top)},
                                  {width - 1, static_cast<int>(top + count - 1)});
        file.setFrameBuffer(rgba_slices(band, window, names));
        file.writePixels(static_cast<int>(count));
    }
    return true;
}

bool fail_with(const std::exception &failure, sb_error *error)
{
    if (dynamic_cast<const std::bad_alloc *>(&failure))
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory");
    return sb_fail(error, SB_ERROR_BAD_DATA, "OpenEXR: %s", failure.what());
}

bool read_file(sb_blob file, sb_error *error, const std::function<bool(BlobStream &)> &read)
{
    BlobStream stream(file);
    try {
        return read(stream);
    } catch (const std::exception &failure) {
        return stream.ran_out() ? sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT)
                                : fail_with(failure, error);
    }
}

} // namespace

bool sb_exr_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    return read_file(file, error,
                     [=](BlobStream &stream) { return decode(stream, decoding, error); });
}

// As we write it: one part, in rows from the top.
bool sb_exr_check_end(sb_blob file, sb_error *error)
{
    return read_file(file, error, [](BlobStream &stream) {
        const int last_row = read_headers(stream)[0].dataWindow().max.y;
        stream.seekg(0);
        const char *bytes = nullptr;
        int byte_count = 0;
        Imf::InputFile(stream, 0).rawPixelData(last_row, bytes, byte_count);
        return true;
    });
}

bool sb_exr_encode(const sb_encoding *encoding, sb_error *error)
{
    try {
        return encode(encoding, error);
    } catch (const std::exception &failure) {
        return fail_with(failure, error);
    }
}
