package io.shufflewright.problem;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Input that the operator has to fix. It is printed as its problems, without a stack trace. */
public final class BadInputException extends RuntimeException {
    private final List<Problem> problems;

    public BadInputException(List<Problem> problems) {
        super(problems.stream().map(Problem::describe).collect(joining("\n")));
        this.problems = List.copyOf(problems);
    }

    public BadInputException(String where, String what, String fix) {
        this(List.of(new Problem(where, what, fix)));
    }

    public static BadInputException unreadable(Path file, IOException cause) {
        if (isOutOfFiles(cause)) {
            return outOfFiles();
        }
        return cause instanceof CharacterCodingException
                ? new BadInputException(file.toString(), "is not UTF-8 text.", "Save it as UTF-8.")
                : new BadInputException(
                        file.toString(),
                        "cannot be read: " + reason(cause) + ".",
                        "Check the path and its permissions.");
    }

    public static BadInputException unwritable(Path file, IOException cause) {
        return new BadInputException(
                file.toString(), "cannot be written: " + reason(cause) + ".", "Check the folder and its permissions.");
    }

    public static boolean isOutOfFiles(IOException cause) {
        return reason(cause).contains("Too many open files");
    }

    public static BadInputException outOfFiles() {
        return new BadInputException("open-file limit", "is too low.", "Raise it, as with 'ulimit -n 1024'.");
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileSystemException failure && failure.getReason() != null) {
            return failure.getReason();
        }
        return String.valueOf(cause.getMessage());
    }

    public List<Problem> problems() {
        return problems;
    }
}
