#version 450

layout(location = 0) in vec4 clip;
layout(location = 1) in vec3 light;
layout(location = 0) flat out vec3 spark_light;

void main()
{
    gl_Position = clip;
    gl_PointSize = 1.0;
    spark_light = light;
}
