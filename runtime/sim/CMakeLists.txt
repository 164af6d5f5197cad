# The simulated CUDA driver.
