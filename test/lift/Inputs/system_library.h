#pragma GCC system_header
float free_energy(float);
float outputs(float);
