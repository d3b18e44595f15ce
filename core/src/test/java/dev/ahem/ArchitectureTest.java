package dev.ahem;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String INTERNAL = "dev.ahem.internal.";

  /** Each package may use only those before it. The public API comes last. */
  private static final List<String> ORDER =
      List.of(
          "io",
          "compute",
          "cpu",
          "device",
          "synthetic",
          "audio",
          "features",
          "cluster",
          "network",
          "decode",
          "transcript",
          "model",
          "onnx",
          "detect",
          "labels",
          "score",
          "export",
          "corpus",
          "evaluate",
          "mix",
          "train",
          "dev.ahem");

  private static JavaClasses core;

  @BeforeAll
  static void importCore() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    core =
        new ClassFileImporter()
            .importUrl(Event.class.getProtectionDomain().getCodeSource().getLocation());
  }

  private static int place(JavaClass type) {
    if (type.isEquivalentTo(Event.class) || type.isEquivalentTo(AhemException.class)) {
      return -1; // These two are public, yet every layer speaks in them.
    }
    String name = type.getPackageName();
    String layer =
        name.startsWith(INTERNAL) ? name.substring(INTERNAL.length()).split("\\.", 2)[0] : name;
    assertThat(ORDER).as("the order of packages").contains(layer);
    return ORDER.indexOf(layer);
  }

  @Test
  void packagesUseOnlyThoseBeforeThem() {
    List<String> backwards =
        core.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.ahem"))
            .filter(
                use ->
                    place(use.getTargetClass().getBaseComponentType())
                        > place(use.getOriginClass()))
            .map(Dependency::getDescription)
            .toList();
    assertThat(core).hasSizeGreaterThan(ORDER.size());
    assertThat(backwards).isEmpty();
  }

  @Test
  void neverPrints() {
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(core);
  }

  @Test
  void neverExits() {
    noClasses()
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .check(core);
  }

  @Test
  void neverTouchesCuda() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jcuda..", "dev.ahem.cuda..")
        .check(core);
  }
}
