package io.kanban.web;

import java.io.IOException;
import java.util.List;

/**
 * One method on one path.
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
}
