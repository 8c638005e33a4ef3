package io.hivesync.nifi.common;

import io.hivesync.util.Check;
import java.util.List;
import org.apache.nifi.components.ConfigVerificationResult;

/** Shows checks as the results of a Verify button. */
public final class Verification {
    private Verification() {}

    // NiFi has no outcome for a warning, and one shown as a success would not be read.
    public static List<ConfigVerificationResult> of(List<Check> checks) {
        return checks.stream()
                .map(check -> new ConfigVerificationResult.Builder()
                        .verificationStepName(check.step())
                        .outcome(
                                check.result() == Check.Result.PASSED
                                        ? ConfigVerificationResult.Outcome.SUCCESSFUL
                                        : ConfigVerificationResult.Outcome.FAILED)
                        .explanation(check.explanation()
                                + (check.result() == Check.Result.WARNING ? " The flow can run meanwhile." : ""))
                        .build())
                .toList();
    }
}
