// What the host tells the shader that packs a picture as Y'CbCr. C and GLSL both include this.
#ifndef SB_YUV_PARAMETERS_H
#define SB_YUV_PARAMETERS_H

#define SB_YUV_GAP 6         // a cell with no face, which is black
#define SB_YUV_UPSIDE_DOWN 8 // added to a face that is turned by half a circle

struct sb_yuv_parameters {
    int width, height;
    int cell_width, cell_height, columns;
    int cells[12]; // a face for each, row by row
    float red_share, blue_share;
    float black, luma_range, chroma_zero, chroma_range; // as in sb_video_levels
    float largest;
};

#endif
