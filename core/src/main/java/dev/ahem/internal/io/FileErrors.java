package dev.ahem.internal.io;

import dev.ahem.AhemException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/** Turns the JDK's file exceptions, whose message is often just a path, into a line for users. */
public final class FileErrors {
  private FileErrors() {}

  public static AhemException of(Path file, IOException e) {
    return of(file.toString(), e);
  }

  public static AhemException of(String name, IOException e) {
    return new AhemException(name + ": " + cause(e), e);
  }

  private static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof NotDirectoryException || e instanceof FileAlreadyExistsException) {
      return "a file stands where a folder is needed";
    }
    String reason = e instanceof FileSystemException f ? f.getReason() : e.getMessage();
    return reason == null ? e.getClass().getSimpleName() : reason;
  }
}
