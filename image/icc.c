#include "image/icc.h"

#include <lcms2.h>
#include <stdlib.h>

#include "base/library.h"

#define LCMS_FUNCTIONS(X)    \
    X(cmsBuildGamma)         \
    X(cmsCloseProfile)       \
    X(cmsCreateRGBProfile)   \
    X(cmsCreateTransform)    \
    X(cmsDeleteTransform)    \
    X(cmsDoTransform)        \
    X(cmsEvalToneCurveFloat) \
    X(cmsFreeToneCurve)      \
    X(cmsGetColorSpace)      \
    X(cmsIsTag)              \
    X(cmsOpenProfileFromMem) \
    X(cmsReadTag)
SB_LIBRARY(lcms, SB_LCMS_LIBRARY, LCMS_FUNCTIONS)

struct sb_icc {
    cmsHPROFILE profile;
    bool grey;
    cmsHTRANSFORM to_light;        // NULL for grey
    const cmsToneCurve *curves[3]; // the profile's
};

static cmsHTRANSFORM create_transform(cmsHPROFILE profile)
{
    const cmsCIExyY white = {0.3127, 0.329, 1};
    const cmsCIExyYTRIPLE primaries = {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
    cmsToneCurve *line = lcms.cmsBuildGamma(NULL, 1);
    if (!line)
        return NULL;
    cmsHPROFILE light =
        lcms.cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){line, line, line});
    lcms.cmsFreeToneCurve(line);
    if (!light)
        return NULL;
    cmsHTRANSFORM transform = lcms.cmsCreateTransform(
        profile, TYPE_RGBA_FLT, light, TYPE_RGBA_FLT, INTENT_RELATIVE_COLORIMETRIC,
        cmsFLAGS_NOCACHE | cmsFLAGS_BLACKPOINTCOMPENSATION);
    lcms.cmsCloseProfile(light);
    return transform;
}

static bool read_profile(sb_icc *icc, sb_error *error)
{
    const cmsColorSpaceSignature space = lcms.cmsGetColorSpace(icc->profile);
    icc->grey = space == cmsSigGrayData;
    if (!icc->grey && space != cmsSigRgbData)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it is for neither RGB nor grey");
    const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    for (int c = 0; c < 3; c++)
        icc->curves[c] = lcms.cmsReadTag(icc->profile, icc->grey ? cmsSigGrayTRCTag : tags[c]);
    if (!icc->grey)
        icc->to_light = create_transform(icc->profile);
    return icc->to_light || (icc->grey && icc->curves[0]) ||
           sb_fail(error, SB_ERROR_BAD_DATA, "it is incomplete");
}

sb_icc *sb_icc_open(sb_blob profile, sb_error *error)
{
    sb_icc *icc = load_lcms(error) ? sb_allocate(1, sizeof *icc, error) : NULL;
    if (!icc)
        return NULL;
    icc->profile = lcms.cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.size);
    if (!icc->profile)
        sb_error_set(error, SB_ERROR_BAD_DATA, "it is damaged");
    else if (read_profile(icc, error))
        return icc;
    sb_icc_close(icc);
    return NULL;
}

void sb_icc_close(sb_icc *icc)
{
    if (icc && icc->to_light)
        lcms.cmsDeleteTransform(icc->to_light);
    if (icc && icc->profile)
        lcms.cmsCloseProfile(icc->profile);
    free(icc);
}

void sb_icc_to_light(const sb_icc *icc, float (*colours)[4], size_t count)
{
    if (icc->to_light)
        lcms.cmsDoTransform(icc->to_light, colours, colours, (cmsUInt32Number)count);
}

bool sb_icc_is_regular(const sb_icc *icc)
{
    return icc->grey || (icc->curves[0] && icc->curves[1] && icc->curves[2] &&
                         !lcms.cmsIsTag(icc->profile, cmsSigAToB0Tag));
}

void sb_icc_matrix(const sb_icc *icc, float columns[3][3])
{
    float primaries[3][4] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sb_icc_to_light(icc, primaries, 3);
    for (int i = 0; i < 9; i++)
        columns[i / 3][i % 3] = primaries[i / 3][i % 3];
}

void sb_icc_curves(const sb_icc *icc, uint32_t count, float (*light)[3])
{
    for (uint32_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            light[i][c] = lcms.cmsEvalToneCurveFloat(icc->curves[c], (float)i / (float)(count - 1));
}
