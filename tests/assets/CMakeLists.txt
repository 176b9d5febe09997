sb_add_test(sky SOURCES test_sky.c LIBRARIES sb_assets sb_image)
