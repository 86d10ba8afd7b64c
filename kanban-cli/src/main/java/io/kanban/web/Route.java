package io.kanban.web;

import io.kanban.format.field.InputErrors;
import io.kanban.format.text.SafeText;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * An HTTP method and path, with the action that answers it.
 *
 * @param parameters the names that its query may hold; under {@link #API}, any other is refused
 * @param fields the names that its JSON body may hold, if it reads them with {@link Exchange#body}
 */
record Route(String method, String path, List<String> parameters, List<String> fields, Action action) {
    static final String API = "/api/v1";
    static final String TASK = API + "/tasks/{id}";

    interface Action {
        void answer(Exchange exchange) throws IOException;
    }

    static Route of(String method, String path, Action action) {
        return new Route(method, path, List.of(), List.of(), action);
    }

    static Route get(String path, Action action, String... parameters) {
        return new Route("GET", path, List.of(parameters), List.of(), action);
    }

    static Route post(String path, Action action, String... fields) {
        return new Route("POST", path, List.of(), List.of(fields), action);
    }

    /** Refuses a name that a route does not take; {@code noun} is "field" or "parameter". */
    static void refuseUnknown(String noun, Set<String> given, List<String> allowed) {
        for (String name : given) {
            if (!allowed.contains(name)) {
                String hint = allowed.isEmpty()
                        ? "This route takes none."
                        : "This route takes: " + String.join(", ", allowed) + ".";
                throw InputErrors.invalid("unknown " + noun + " '" + SafeText.fit(name, 80) + "'", hint);
            }
        }
    }
}
