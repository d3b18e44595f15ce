package dev.ahem.cuda;

/** What every operation works with. */
record Device(Gpu gpu, Launcher launcher, Uploads uploads, Downloads downloads) {
  static Device on(Gpu gpu) {
    Launcher launcher = new Launcher(gpu);
    return new Device(gpu, launcher, new Uploads(gpu, launcher), new Downloads(gpu));
  }

  Launcher kernel(String module, String name) {
    return launcher.kernel(module, name);
  }

  DeviceMemory workspace() {
    return new DeviceMemory(gpu);
  }
}
