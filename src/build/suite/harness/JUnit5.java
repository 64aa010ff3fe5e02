package juror;

import org.junit.jupiter.api.Test;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one test of JUnit 5. */
public final class JUnit5 {
    /** Running it loads the framework. */
    static final class Empty {
        @Test
        void nothing() { }
    }

    public static void main(String[] arguments) throws Exception {
        Report report = new Report(arguments);
        Launcher launcher = LauncherFactory.create();
        Listener listener = new Listener(report);
        launcher.execute(request(Empty.class.getName(), "nothing"), listener);
        report.start();
        try {
            launcher.execute(request(report.className, report.method), listener);
        } catch (Throwable error) {
            report.fail(error, "");
        }
        report.finish();
    }

    private static LauncherDiscoveryRequest request(String className, String method) {
        PostDiscoveryFilter only = test -> FilterResult.includedIf(is(test, className, method));
        return LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(className))
            .filters(only, EngineFilter.includeEngines("junit-jupiter"))
            .build();
    }

    private static boolean is(TestDescriptor test, String className, String method) {
        Object source = test.getSource().orElse(null);
        return source instanceof MethodSource
            && ((MethodSource) source).getClassName().equals(className)
            && ((MethodSource) source).getMethodName().equals(method);
    }

    private static final class Listener implements TestExecutionListener {
        private final Report report;

        Listener(Report report) {
            this.report = report;
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            report.skip(reason, null);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            Throwable cause = result.getThrowable().orElse(null);
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                // Only the cases of one method have a number.
                boolean isCase = test.getUniqueId().contains(":#");
                report.fail(cause, isCase ? test.getDisplayName() + ":" : "");
            } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                report.skip(cause.getMessage(), cause);
            } else if (test.isTest()) {
                report.pass();
            }
        }
    }
}
