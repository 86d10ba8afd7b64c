package io.kanban.it.web;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.it.Programs;
import org.junit.jupiter.api.Tag;

/** The main flows in Firefox. Debian has no package of its driver, so without one they are skipped, even in CI. */
@Tag("extended")
class FirefoxIT extends MainFlows {
    @Override
    Browser newBrowser() {
        assumeTrue(Programs.find("geckodriver").isPresent(), "geckodriver is not installed; conda-forge has it");
        return Browser.firefox(sandbox.home());
    }
}
