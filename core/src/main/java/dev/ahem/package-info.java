/**
 * Finds laughter, fillers and other social signals in speech. Start with {@link dev.ahem.Detector}.
 *
 * <p>This is the whole public API. Packages below {@code dev.ahem.internal} change without notice.
 */
package dev.ahem;
