// The C++ library, because the C ones refuse DWA compression or stop at half's range.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

extern "C" {
#include "base/process.h"
#include "base/thread.h"
#include "image/codec.h"
#include "image/pixel.h"
}

namespace
{

// The rows of one call are shared out among the library's threads. DWAB packs 256 together.
constexpr int ROWS_PER_READ = 2048;
constexpr uint32_t ROWS_PER_WRITE = 256;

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
        return static_cast<uint64_t>(ftell(stream_));
    }
    void seekp(uint64_t offset) override
    {
        fseek(stream_, static_cast<long>(offset), SEEK_SET);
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

// Colour is in the unnamed layer, or else in a named one such as Blender's "ViewLayer.Combined".
struct Layer {
    std::string name, prefix;
    bool grey, half, alpha;
};

std::optional<Layer> find_colour(const Imf::ChannelList &channels)
{
    std::set<std::string> layers;
    channels.layers(layers);
    std::vector<std::string> names(layers.begin(), layers.end());
    std::stable_partition(names.begin(), names.end(), [](const std::string &name) {
        return name.find("Combined") != std::string::npos;
    });
    names.insert(names.begin(), "");
    for (const std::string &name : names) {
        const std::string prefix = name.empty() ? "" : name + ".";
        const Imf::Channel *red = channels.findChannel(prefix + "R");
        const Imf::Channel *first = red ? red : channels.findChannel(prefix + "Y");
        if (first)
            return Layer{name, prefix, !red, first->type == Imf::HALF,
                         channels.findChannel(prefix + "A") != nullptr};
    }
    return std::nullopt;
}

Imf::FrameBuffer rgba_slices(const sb_image &image, const Imath::Box2i &window,
                             const std::string &prefix, const std::string &channels)
{
    const size_t pixel_bytes = sb_pixel_bytes(image.format);
    const Imf::PixelType type = image.format == SB_PIXEL_RGBA16F ? Imf::HALF : Imf::FLOAT;
    Imf::FrameBuffer slices;
    for (size_t c = 0; c < channels.size(); c++)
        slices.insert(prefix + channels[c],
                      Imf::Slice::Make(type,
                                       static_cast<char *>(image.pixels) + c * pixel_bytes / 4,
                                       window, pixel_bytes, pixel_bytes * image.width, 1, 1,
                                       channels[c] == 'A' ? 1 : 0));
    return slices;
}

template <typename File> bool read_rows(File &file, const Imath::Box2i &window, sb_error *error)
{
    for (int y = window.min.y; y <= window.max.y; y += ROWS_PER_READ) {
        if (!sb_check_interrupt(error))
            return false;
        file.readPixels(y, std::min(y + ROWS_PER_READ - 1, window.max.y));
    }
    return true;
}

bool read_window(BlobStream &stream, const Layer &layer, const sb_image &image,
                 const Imath::Box2i &window, sb_error *error)
{
    start_threads();
    stream.seekg(0);
    if (layer.half) { // this interface also turns luminance and chroma into RGB
        Imf::RgbaInputFile file(stream, layer.name);
        file.setFrameBuffer(Imf::ComputeBasePointer(static_cast<Imf::Rgba *>(image.pixels), window),
                            1, image.width);
        return read_rows(file, window, error);
    }
    Imf::InputFile file(stream);
    file.setFrameBuffer(rgba_slices(image, window, layer.prefix, layer.grey ? "YGBA" : "RGBA"));
    if (!read_rows(file, window, error))
        return false;
    auto *pixels = static_cast<float(*)[4]>(image.pixels);
    for (size_t i = 0; layer.grey && i < size_t{image.width} * image.height; i++)
        pixels[i][1] = pixels[i][2] = pixels[i][0];
    return true;
}

// The picture is the display window. A render may store more than that, or less.
bool read_overlap(BlobStream &stream, const Layer &layer, const sb_image &image,
                  const Imf::Header &header, sb_error *error)
{
    const Imath::Box2i &data = header.dataWindow();
    const Imath::Box2i &display = header.displayWindow();
    sb_image part = image;
    part.width = span(data.min.x, data.max.x);
    part.height = span(data.min.y, data.max.y);
    if (part.width > 2 * image.width || part.height > 2 * image.height)
        return sb_fail(error, SB_ERROR_LIMIT, "its data window is over twice its display window");
    std::vector<char> storage(sb_image_bytes(&part));
    part.pixels = storage.data();
    if (!read_window(stream, layer, part, data, error))
        return false;

    std::memset(image.pixels, 0, sb_image_bytes(&image));
    const size_t pixel_bytes = sb_pixel_bytes(image.format);
    const int left = std::max(data.min.x, display.min.x);
    const size_t row_bytes = span(left, std::min(data.max.x, display.max.x)) * pixel_bytes;
    const auto at = [&](const sb_image &in, const Imath::Box2i &window, int y) {
        return static_cast<char *>(sb_image_row(&in, span(window.min.y, y - 1))) +
               span(window.min.x, left - 1) * pixel_bytes;
    };
    const int bottom = std::min(data.max.y, display.max.y);
    for (int y = std::max(data.min.y, display.min.y); row_bytes > 0 && y <= bottom; y++)
        std::memcpy(at(image, display, y), at(part, data, y), row_bytes);
    return true;
}

bool decode(BlobStream &stream, sb_decoding *decoding, sb_error *error)
{
    // The header alone, because opening the file allocates tables of the size that it claims.
    int version = 0;
    stream.seekg(sizeof Imf::MAGIC);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    header.sanityCheck(Imf::isTiled(version), Imf::isMultiPart(version));

    const std::optional<Layer> layer = find_colour(header.channels());
    if (!layer)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it has neither RGB nor luminance channels");
    if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it is a cube map already");

    const Imath::Box2i &display = header.displayWindow();
    const bool same_windows = header.dataWindow() == display;
    sb_stored stored = {};
    stored.image = {span(display.min.x, display.max.x),
                    span(display.min.y, display.max.y),
                    layer->half ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA32F,
                    layer->alpha || !same_windows ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_OPAQUE,
                    true,
                    nullptr};
    sb_image image = stored.image;
    if (!sb_decoding_start(decoding, &stored, &image.pixels, error))
        return false;
    if (!image.pixels)
        return true;
    return same_windows ? read_window(stream, *layer, image, display, error)
                        : read_overlap(stream, *layer, image, header, error);
}

bool encode(const sb_encoding *encoding, sb_error *error)
{
    sb_image band = encoding->image;
    const std::string channels = band.alpha == SB_ALPHA_OPAQUE ? "RGB" : "RGBA";
    const int width = static_cast<int>(band.width);
    Imf::Header header(width, static_cast<int>(band.height));
    header.compression() = Imf::ZIP_COMPRESSION;
    for (const char name : channels)
        header.channels().insert(
            std::string(1, name),
            Imf::Channel(band.format == SB_PIXEL_RGBA16F ? Imf::HALF : Imf::FLOAT));

    if (ftell(encoding->stream) < 0)
        return sb_fail(error, SB_ERROR_IO, "EXR needs a file that can seek, not a pipe");
    start_threads();
    FileStream stream(encoding->stream);
    Imf::OutputFile file(stream, header);
    band.height = std::min(band.height, ROWS_PER_WRITE);
    std::vector<char> storage(sb_image_bytes(&band));
    band.pixels = storage.data();
    for (uint32_t top = 0; top < encoding->image.height; top += band.height) {
        const uint32_t count = std::min(band.height, encoding->image.height - top);
        for (uint32_t y = 0; y < count; y++)
            if (!sb_encoding_row(encoding, top + y, sb_image_row(&band, y), error))
                return false;
        const Imath::Box2i window({0, static_cast<int>(top)},
                                  {width - 1, static_cast<int>(top + count - 1)});
        file.setFrameBuffer(rgba_slices(band, window, "", channels));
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

} // namespace

bool sb_exr_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    BlobStream stream(file);
    try {
        return decode(stream, decoding, error);
    } catch (const std::exception &failure) {
        return stream.ran_out() ? sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT)
                                : fail_with(failure, error);
    }
}

bool sb_exr_encode(const sb_encoding *encoding, sb_error *error)
{
    try {
        return encode(encoding, error);
    } catch (const std::exception &failure) {
        return fail_with(failure, error);
    }
}
