sb_add_test(gpano SOURCES test_gpano.c LIBRARIES sb_image)
sb_add_test(image SOURCES test_image.c LIBRARIES sb_image)
sb_add_test(pattern SOURCES test_pattern.c LIBRARIES sb_image)
