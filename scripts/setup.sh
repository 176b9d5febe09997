# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share: getting a machine ready, and building. Sourced.
# All of it writes to standard error, which leaves standard output to the program.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
venv=$root/build/venv

say() {
    echo "${0##*/}: $*" >&2
}

die() {
    say "$@"
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output" >&2 && return 1; }
}

# packages_of GROUP...: the groups' packages in packages.txt, one a line.
packages_of() {
    local group packages
    while read -r group packages; do
        if [[ $group && " $* " == *" $group "* ]]; then tr -s ' ' '\n' <<<"$packages"; fi
    done <"$root/scripts/packages.txt" | sort -u
}

# The C library dates a derivative, such as Mint, as well as it does Debian 12, which has 2.36.
check_distribution() {
    local libc
    libc=$(getconf GNU_LIBC_VERSION)
    [[ $libc =~ \ 2\.([0-9]+) ]] && ((BASH_REMATCH[1] < 36)) || return 0
    die "this needs Debian 12, Ubuntu 24.04 or later; with $libc, this system is older," \
        "and lacks packages that the build needs. README.md says how to build by hand."
}

# install_packages GROUP...: installs those that are missing.
install_packages() {
    if ! have dpkg-query; then
        say "not Debian or Ubuntu; assuming the likes of: $(packages_of "$@" | xargs)"
        return
    fi
    local installed missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    # shellcheck disable=SC2016 # these are dpkg-query's fields
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    mapfile -t missing < <(comm -23 <(packages_of "$@") <(sort -u <<<"$installed"))
    ((${#missing[@]})) || return 0

    check_distribution
    if [[ $(id -u) != 0 ]]; then
        have sudo || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    # One dead repository fails the update, though the rest may have all that we need.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install -y --no-install-recommends -o DPkg::Lock::Timeout=300 \
        "${missing[@]}" || die "could not install the packages"
}

# install_if_offered GROUP...: leaves out each group that this distribution cannot install.
install_if_offered() {
    local group
    for group; do
        if packages_of "$group" | xargs apt-get install --simulate &>/dev/null; then
            install_packages "$group"
        fi
    done
}

make_venv() {
    [[ -x $venv/bin/pip ]] && return
    install_packages python
    quietly python3 -m venv "$venv"
}

# Puts the tools of requirements.txt first on PATH.
use_python_tools() {
    local requirements=$root/scripts/requirements.txt
    make_venv
    if ! cmp -s "$requirements" "$venv/requirements.txt"; then
        say "installing scripts/requirements.txt in build/venv"
        quietly "$venv/bin/pip" install -r "$requirements"
        cp "$requirements" "$venv"
    fi
    PATH=$venv/bin:$PATH
}

# Debian 12's layer misses hazards across submissions and in dynamic rendering.
use_validation_layer() {
    local prefix=$root/build/validation-layer
    local manifest=$prefix/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    if [[ ${VK_ADD_LAYER_PATH:-} ]]; then
        say "validation layer: the one in VK_ADD_LAYER_PATH"
    elif [[ -f $manifest ]] || { have micromamba &&
        quietly micromamba create -y -p "$prefix" -c conda-forge vulkan-validation-layers; }; then
        # The manifest gives the library no folder, and the library needs a newer C++ runtime than
        # the system's. These alone go on the search path: the rest would reach every program.
        mkdir -p "$prefix/chosen"
        ln -sf ../lib/{libVkLayer_khronos_validation.so,libstdc++.so.6} "$prefix/chosen"
        export LD_LIBRARY_PATH=$prefix/chosen${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        export VK_ADD_LAYER_PATH=${manifest%/*}
        say "validation layer: conda-forge's"
    else
        install_packages validation
        say "validation layer: the distribution's; micromamba would get one that finds more hazards"
    fi
}

# For the tests of Wayland, which skip with a GLFW for X11 alone, such as Debian 12's.
fetch_glfw() {
    local prefix=$root/build/glfw
    if [[ ! -d $prefix/lib ]] && have micromamba && ! pkgconf --atleast-version=3.4 glfw3; then
        quietly micromamba create -y -p "$prefix" -c conda-forge --no-deps 'glfw>=3.4' ||
            say "could not fetch GLFW 3.4, so the tests of Wayland will be skipped"
    fi
}

# The newest CUDA that the NVIDIA driver runs, such as 13.0, or nothing if there is no driver.
driver_cuda_version() {
    { nvidia-smi 2>/dev/null || true; } | sed -nE 's/.*CUDA[A-Z ]* Version *: *([0-9]+\.[0-9]+).*/\1/p'
}

# fetch_nvcc VERSION FOLDER: makes FOLDER/bin/nvcc, with its headers. It is of the driver's major
# version and no newer than the driver, which would refuse a newer compiler's PTX.
fetch_nvcc() {
    local major=${1%.*} minor=${1#*.} folder=$2
    local range=">=$major,<$major.$((minor + 1))"
    rm -rf "$folder"
    if ((major >= 13)); then
        say "fetching nvcc for CUDA $1 from PyPI, under NVIDIA's licence, into $folder"
        make_venv &&
            quietly "$venv/bin/pip" install --target "$folder/wheels" \
                "cuda-toolkit[nvcc,nvvm,crt,cudart,cccl,nvtx,profiler]$range" &&
            ln -s "wheels/nvidia/cu$major/"{bin,include,nvvm} "$folder"
    elif ((major == 12)) && have micromamba; then # PyPI's wheels of CUDA 12 hold no nvcc
        say "fetching nvcc for CUDA $1 from conda-forge, under NVIDIA's licence, into $folder"
        # nvcc prefers the GCC beside it, and so meets no compiler or C library newer than itself.
        quietly micromamba create -y -p "$folder" -c conda-forge "cuda-version$range" \
            cuda-nvcc-impl cuda-cudart-dev cuda-nvtx-dev cuda-profiler-api gxx=12
    else
        say "nvcc can be fetched for a driver of CUDA 13, or of 12 with micromamba; this one has $1"
        return 1
    fi
}

# fetch_nvjpeg NVCC: makes build/nvjpeg, of that compiler's version. PyPI has this name from 13 on.
fetch_nvjpeg() {
    local version
    version=$("$1" --version | sed -nE 's/.*release ([0-9]+\.[0-9]+).*/\1/p')
    ((${version%.*} >= 13)) || return 1
    say "fetching nvJPEG for CUDA $version from PyPI, under NVIDIA's licence, into build/nvjpeg"
    make_venv && quietly "$venv/bin/pip" install --no-deps --target "$root/build/nvjpeg" \
        "nvidia-nvjpeg==$version.*"
}

build_folder() {
    if [[ $1 == default ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# cached PRESET NAME: a variable of CMake's.
cached() {
    sed -n "s/^$2:[A-Z]*=//p" "$(build_folder "$1")/CMakeCache.txt"
}

# run_cmake PRESET [CMAKE_OPTION...]: silent, but for why it turned an nvcc down.
run_cmake() {
    local fault
    quietly cmake -S "$root" --preset "$@"
    fault=$(cached "$1" SB_NVCC_FAULT)
    [[ ! $fault ]] || say "$fault"
}

# With CUDA turned off, the cache may still hold the result of an earlier search.
lacks_nvcc() {
    [[ $(cached "$1" SKYBRIDGE_CUDA) != OFF && $(cached "$1" SKYBRIDGE_NVCC) == *NOTFOUND ]]
}

# try_fetched_nvcc VERSION PRESET [CMAKE_OPTION...]: ask lacks_nvcc whether it worked.
try_fetched_nvcc() {
    local folder=$root/build/cuda-$1
    if [[ -x $folder/bin/nvcc ]] || fetch_nvcc "$1" "$folder"; then
        run_cmake "${@:2}" "-DSKYBRIDGE_NVCC=$folder/bin/nvcc"
    fi
}

# As `configure`, for nvcc alone: fetches it if CMake finds none that works, and the GPU could use
# one.
configure_with_nvcc() {
    local version
    run_cmake "$@"
    lacks_nvcc "$1" || return 0
    version=$(driver_cuda_version)
    [[ $version ]] || return 0
    try_fetched_nvcc "$version" "$@"
    if lacks_nvcc "$1"; then
        say "building without CUDA; the cuda and inline paths need a CUDA toolkit that works here"
    fi
}

# configure PRESET [CMAKE_OPTION...]: also fetches what CMake misses of CUDA.
configure() {
    configure_with_nvcc "$@"
    [[ $(cached "$1" SKYBRIDGE_NVJPEG_INCLUDE) == *NOTFOUND ]] || return 0
    if fetch_nvjpeg "$(cached "$1" SKYBRIDGE_NVCC)"; then
        run_cmake "$@"
    else
        say "building without nvJPEG, so JPEG batches will use the CPU's codecs"
    fi
}

# build PRESET [TARGET]
build() {
    cmake --build "$(build_folder "$1")" --target "${2:-all}" >&2
}
