package io.kanban.mcp;

import io.kanban.InvalidInputException;
import java.util.Set;

/** What an agent may do only if the server was started with a flag. */
public enum Permit {
    COMMANDS("--allow-commands", "Describe the work in the body, or use a lane that has a command."),
    APPROVE("--allow-approve", "Leave the review to a person."),
    FORCE("--allow-force", "Leave it to the task's holder, or to a person.");

    static final String REFUSED = "not_allowed";

    private final String flag;
    private final String advice;

    Permit(String flag, String advice) {
        this.flag = flag;
        this.advice = advice;
    }

    void require(Set<Permit> granted, String what) {
        if (!granted.contains(this)) {
            throw new InvalidInputException(
                    REFUSED,
                    what + " is not allowed: this server was started without " + flag,
                    advice + " Only the user can add the flag.");
        }
    }
}
