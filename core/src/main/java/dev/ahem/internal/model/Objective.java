package dev.ahem.internal.model;

/** What a model's outputs were trained to be. */
public enum Objective {
  /** The class of each frame. */
  FRAMES,
  /** CTC spikes for the events, and for whatever the scheme puts between them. */
  CTC,
  /** CTC spikes for characters and events. */
  TRANSCRIPT
}
