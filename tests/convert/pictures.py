"""Files with the tags, layers and codings that cameras and renderers give them."""

import struct

import numpy as np
from cubes import NEAREST, convert, cube_of, nearest_cube, openimageio, save
from numpy.testing import assert_allclose
from PIL import PngImagePlugin

# The x and y of red, green, blue and white.
D65 = (0.3127, 0.329)
SRGB = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, *D65)
DISPLAY_P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, *D65)
ADOBE_RGB = (0.64, 0.33, 0.21, 0.71, 0.15, 0.06, *D65)
PROPHOTO = (0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001, 0.3457, 0.3585)
ACES = (0.7347, 0.2653, 0.0, 1.0, 0.0001, -0.077, 0.32168, 0.33767)
BT2020 = (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *D65)

# Parameters of ICC's curves: a power, or sRGB's power with a straight foot.
SRGB_CURVE = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)


def assert_cube_shows(source, pixels, extension="png", options=(), **tolerance):
    faces, said = cube_of(source, *NEAREST, *options, extension=extension)
    assert_allclose(faces, nearest_cube(pixels), **{"rtol": 0, **tolerance})
    return said


def assert_refused(source, *words, options=()):
    output = source.with_name("out.png")
    result = convert(source, "-o", output, *options, status=1)
    [line] = result.stderr.splitlines()
    assert all(word in line for word in (source.name, *words)), line
    assert result.stdout == "" and not output.exists()


def xyz_of(x, y):
    return np.array([x, y, 1 - x - y])


def to_xyz(primaries, white=D65):
    """The matrix from linear RGB to XYZ, adapted to `white` by Bradford's method."""
    *corners, own_white = (xyz_of(*xy) for xy in np.reshape(primaries, (4, 2)))
    own_white, corners = own_white / own_white[1], np.transpose(corners)
    cones = np.array([[8951, 2664, -1614], [-7502, 17135, 367], [389, -685, 10296]]) / 1e4
    gains = np.diag(cones @ (xyz_of(*white) / white[1]) / (cones @ own_white))
    return np.linalg.inv(cones) @ gains @ cones @ (corners * np.linalg.solve(corners, own_white))


def in_srgb(light, primaries):
    return (light @ np.linalg.solve(to_xyz(SRGB), to_xyz(primaries)).T).clip(0)


def to_values(light):
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def fixed(numbers):
    return np.round(np.multiply(numbers, 65536)).astype(">i4").tobytes()


def icc_profile(primaries, curve, as_table=False):
    """Grey if there are no primaries. A table holds the same in the form that scanners use."""
    white = np.array([0.9642, 1, 0.8249])
    d50 = fixed(white)
    shape = b"para" + struct.pack(">IHH", 0, 0 if len(curve) == 1 else 3, 0) + fixed(curve)
    tags = {b"wtpt": b"XYZ \0\0\0\0" + d50}
    matrix = to_xyz(primaries or SRGB, white[:2] / white.sum())
    if not primaries:
        tags[b"kTRC"] = shape
    elif as_table:
        corners = np.array(list(np.ndindex(2, 2, 2))) @ matrix.T * 32768
        steps = np.tile(np.linspace(0, 1, 1024) ** curve[0] * 65535, 3)
        words = np.concatenate([[1024, 2], steps, corners.flat, [0, 65535] * 3]).round()
        tags[b"A2B0"] = b"mft2\0\0\0\0\3\3\2\0" + fixed(np.eye(3)) + words.astype(">u2").tobytes()
    else:
        for letter, column in zip((b"r", b"g", b"b"), matrix.T, strict=True):
            tags |= {letter + b"XYZ": b"XYZ \0\0\0\0" + fixed(column), letter + b"TRC": shape}
    table, start, body = struct.pack(">I", len(tags)), 132 + 12 * len(tags), b""
    for name, data in tags.items():
        table += name + struct.pack(">2I", start + len(body), len(data))
        body += data
    kind = b"mntr" + (b"RGB " if primaries else b"GRAY") + b"XYZ "
    header = struct.pack(">3I", start + len(body), 0, 0x02400000) + kind + bytes(12) + b"acsp"
    return (header.ljust(68, b"\0") + d50).ljust(128, b"\0") + table + body


def png_chunks(**chunks):
    info = PngImagePlugin.PngInfo()
    for name, data in chunks.items():
        info.add(name.encode(), data)
    return info


def png_numbers(*numbers):
    return np.round(np.multiply(numbers, 1e5)).astype(">u4").tobytes()


def xmp_packet(**tags):
    attributes = "".join(f' GPano:{name}="{value}"' for name, value in tags.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description xmlns:GPano="http://ns.google.com/photos/1.0/panorama/"{attributes}/>'
        "</rdf:RDF></x:xmpmeta>"
    ).encode()


def gpano(*sizes, **others):
    """The crop's width and height, the full width and height, left and top. None is left out."""
    names = ["CroppedAreaImageWidth", "CroppedAreaImageHeight", "FullPanoWidth", "FullPanoHeight"]
    pairs = zip([*names, "CroppedAreaLeft", "CroppedAreaTop"], sizes, strict=True)
    return xmp_packet(**others, **{f"{name}Pixels": n for name, n in pairs if n is not None})


def save_with_xmp(path, pixels, xmp, **options):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp.decode())
    return save(path, pixels, xmp=xmp, pnginfo=text, tiffinfo={700: xmp}, **options)


def save_tiff(path, pixels, tags=(), strip=None):
    """One strip of RGB. `tags` maps numbers to a list of shorts, a float or bytes."""
    height, width, samples = pixels.shape
    strip = strip or pixels.tobytes()
    kind = {"u": 1, "i": 2, "f": 3}[pixels.dtype.kind]
    fields = {256: [width], 257: [height], 258: [8 * pixels.itemsize] * samples, 262: [2], 273: [8]}
    fields |= {277: [samples], 279: [len(strip)], 339: [kind] * samples, **dict(tags)}
    entries, data = [], strip
    for tag, values in sorted(fields.items()):
        if isinstance(values, float):
            form, count, value = 5, 1, struct.pack("<2I", round(values * 1e6), 10**6)
        elif isinstance(values, bytes):
            form, count, value = 7, len(values), values
        else:
            form, count, value = 3, len(values), np.array(values, "<u2").tobytes()
        if len(value) > 4:
            value, data = struct.pack("<I", 8 + len(data)), data + value
        entries.append(struct.pack("<2HI4s", tag, form, count, value))
    directory = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory)
    return path


def hugin_tags(left, top, full_width, full_height):
    position = {282: 150.0, 283: 150.0, 286: left / 150, 287: top / 150}
    return position | {33300: [full_width], 33301: [full_height]}


def save_parts(path, *parts):
    """An EXR. Each part is its pixels, its channels' names and its attributes."""
    oiio = openimageio()
    specs = []
    for pixels, channels, attributes in parts:
        specs.append(oiio.ImageSpec(pixels.shape[1], pixels.shape[0], len(channels), "float"))
        specs[-1].channelnames = channels
        for name, value in attributes.items():
            specs[-1][name] = value
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), specs), file.geterror()
    for index, (pixels, _, _) in enumerate(parts):
        assert index == 0 or file.open(str(path), specs[index], "AppendSubimage")
        assert file.write_image(np.ascontiguousarray(pixels)), file.geterror()
    file.close()
    return path


def radiance_row(rgbe, coding):
    """For "old runs" the row must be all one pixel."""
    if coding == "flat":
        return rgbe.tobytes()
    if coding == "old runs":
        high, low = divmod(len(rgbe) - 1, 256)
        return rgbe[0].tobytes() + bytes([1, 1, 1, low] + [1, 1, 1, high] * (high > 0))
    row = struct.pack(">2BH", 2, 2, len(rgbe))
    for plane in rgbe.T:
        for piece in np.array_split(plane, len(plane) // 100 + 1):
            run = len(set(piece)) == 1
            row += bytes([128 + len(piece), piece[0]] if run else [len(piece), *piece])
    return row


def save_coded_radiance(path, rgbe, codings, variables=b""):
    """Rows take the codings in turn. Returns the light."""
    rows = b"".join(radiance_row(row, codings[y % len(codings)]) for y, row in enumerate(rgbe))
    path.write_bytes(b"#?RADIANCE\n%s\n-Y %d +X %d\n" % (variables, *rgbe.shape[:2]) + rows)
    return np.ldexp(rgbe[..., :3].astype(float), rgbe[..., 3:].astype(int) - 136)
