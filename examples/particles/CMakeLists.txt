add_library(particles_passes STATIC draw.c swarm.c)
sb_add_kernels(particles_passes swarm.cu)
sb_add_shaders(particles_passes orb.frag spark.frag spark.vert)
target_link_libraries(particles_passes PUBLIC sb_passes)

add_executable(particles main.c)
target_link_libraries(particles PRIVATE particles_passes demo)
