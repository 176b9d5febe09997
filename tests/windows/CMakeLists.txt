if(WIN32)
    sb_add_test(system SOURCES test_system.c LIBRARIES sb_base)
endif()
