package dev.ahem.cuda;

/** What every operation works with. */
record Device(Gpu gpu, Launcher launcher, Transfers transfers) {
  static Device on(Gpu gpu) {
    Launcher launcher = new Launcher(gpu);
    return new Device(gpu, launcher, new Transfers(gpu, launcher));
  }

  Launcher kernel(String module, String name) {
    return launcher.kernel(module, name);
  }

  DeviceMemory workspace() {
    return new DeviceMemory(gpu);
  }
}
