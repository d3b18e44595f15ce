/** Plain float64 versions of the operations, which tests and the benchmark check results with. */
package dev.ahem.reference;
