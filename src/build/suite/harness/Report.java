package juror;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gathers what became of one test's cases, and reports on standard error. The first failure ends
 * the run. judge/kind/suite.rs reads the report.
 *
 * <p>The arguments are the test's class, its method, and the names of the student's files.
 * Standard input holds the word that signs the report.
 */
final class Report {
    /** The judge keeps only the last few thousand bytes of standard error. */
    private static final int LONGEST_MESSAGE = 300;
    private static final int MOST_FRAMES = 8;
    private static final String LIBRARIES = "(java|javax|jdk|sun|junit|juror|org\\.(junit|hamcrest|assertj))\\..*";

    final String className;
    final String method;
    private final List<String> ownFiles;
    private final String word;
    private final PrintStream stream;
    private boolean hasStarted;
    private boolean hasPassed;
    private String skipReason = "the framework does not find it";

    Report(String[] arguments) throws IOException {
        className = arguments[0];
        method = arguments[1];
        ownFiles = Arrays.asList(arguments).subList(2, arguments.length);
        word = new BufferedReader(new InputStreamReader(System.in)).readLine();
        stream = unclosable();
        System.setErr(unclosable());
    }

    private static PrintStream unclosable() throws IOException {
        FileOutputStream stderr = new FileOutputStream(FileDescriptor.err) {
            @Override
            public void close() { }
        };
        return new PrintStream(stderr, true, "UTF-8");
    }

    /** Tells how much time went by in starting Java and in running an empty test. */
    void start() {
        Duration used = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        stream.println("juror-started " + used.toNanos() / 1000);
        hasStarted = true;
    }

    void pass() {
        hasPassed |= hasStarted;
    }

    void skip(String reason, Throwable cause) {
        if (cause != null && !isTeachers(cause)) {
            end("failed", "the code under test tried to skip the test");
        }
        skipReason = String.valueOf(reason);
    }

    private boolean isTeachers(Throwable error) {
        return error.getStackTrace().length > 0
            && frames(error).noneMatch(frame -> ownFiles.contains(frame.getFileName()));
    }

    /** Those in the teacher's and the student's files. */
    private static Stream<StackTraceElement> frames(Throwable error) {
        return Arrays.stream(error.getStackTrace()).filter(frame -> !frame.getClassName().matches(LIBRARIES));
    }

    void fail(Throwable error, String label) {
        boolean isWrapper = error instanceof ExceptionInInitializerError && error.getCause() != null;
        Throwable cause = isWrapper ? error.getCause() : error;
        stream.println(clipped(cause.toString(), 2000));
        frames(cause).limit(MOST_FRAMES).forEach(frame -> stream.println("  at " + frame));
        if (!(cause instanceof AssertionError)) {
            end("crashed", label + " " + cause);
        }
        end("failed", label + " " + (cause.getMessage() == null ? "an assertion failed" : cause.getMessage()));
    }

    void finish() {
        end(hasPassed ? "passed" : "skipped", hasPassed ? "" : skipReason);
    }

    /** Halting leaves no turn to the student's threads and shutdown hooks. */
    private synchronized void end(String ending, String message) {
        String line = clipped(message.trim().replaceAll("\\s+", " "), LONGEST_MESSAGE);
        stream.print("\n" + word + " " + ending + " " + line + "\n");
        Runtime.getRuntime().halt(0);
    }

    private static String clipped(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }
}
