package io.hivesync.nifi.common;

import io.hivesync.util.Check;
import java.util.List;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.ConfigVerificationResult.Outcome;

/** Shows checks as the results of a Verify button. */
public final class Verification {
    private Verification() {}

    public static List<ConfigVerificationResult> of(List<Check> checks) {
        return checks.stream().map(Verification::of).toList();
    }

    // NiFi has no outcome for a warning. It is shown as a failure, because nobody reads a step that has succeeded.
    private static ConfigVerificationResult of(Check check) {
        String advice = check.result() == Check.Result.WARNING ? " The flow can run meanwhile." : "";
        return new ConfigVerificationResult.Builder()
                .verificationStepName(check.step())
                .outcome(check.result() == Check.Result.PASSED ? Outcome.SUCCESSFUL : Outcome.FAILED)
                .explanation(check.explanation() + advice)
                .build();
    }
}
