package juror;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one test of JUnit 4 or 3. */
public final class JUnit4 {
    /** Running it loads the framework. */
    public static final class Empty {
        @Test
        public void nothing() { }
    }

    public static void main(String[] arguments) throws Exception {
        Report report = new Report(arguments);
        JUnitCore core = new JUnitCore();
        core.addListener(new Listener(report));
        core.run(Empty.class);
        report.start();
        try {
            Runner runner = Request.aClass(Class.forName(report.className)).getRunner();
            // A class that JUnit refuses has only this one test, which says why.
            if (runner.getDescription().getChildren().stream().noneMatch(JUnit4::isRefusal)) {
                new Only(report).apply(runner);
            }
            core.run(runner);
        } catch (NoTestsRemainException none) {
            report.finish();
        } catch (Throwable error) {
            report.fail(error, "");
        }
        report.finish();
    }

    private static boolean isRefusal(Description test) {
        return "initializationError".equals(test.getMethodName());
    }

    /** Such as `[2]`, for one case of a parameterised test. */
    private static String label(Description test) {
        String name = String.valueOf(test.getMethodName());
        return name.contains("[") ? name.substring(name.indexOf('[')) : "";
    }

    private static final class Only extends Filter {
        private final Report report;

        Only(Report report) {
            this.report = report;
        }

        @Override
        public boolean shouldRun(Description test) {
            if (test.isSuite()) {
                return test.getChildren().stream().anyMatch(this::shouldRun);
            }
            String name = String.valueOf(test.getMethodName()).split("[\\[( ]")[0];
            return name.equals(report.method);
        }

        @Override
        public String describe() {
            return report.method;
        }
    }

    private static final class Listener extends RunListener {
        private final Report report;
        private final Set<Description> notPassed = Collections.synchronizedSet(new HashSet<>());

        Listener(Report report) {
            this.report = report;
        }

        @Override
        public void testFailure(Failure failure) {
            notPassed.add(failure.getDescription());
            report.fail(failure.getException(), label(failure.getDescription()));
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            notPassed.add(failure.getDescription());
            report.skip(failure.getMessage(), failure.getException());
        }

        @Override
        public void testFinished(Description test) {
            if (!notPassed.contains(test)) {
                report.pass();
            }
        }
    }
}
