package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import io.kanban.format.pipeline.YamlNode.Member;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads a pipeline's {@code params}. */
final class PipelineParameters {
    private static final String FIX = "Write NAME: VALUE for a default, and NAME: alone for one that must be given.";

    private PipelineParameters() {}

    /** The defaults of the parameters that were not given. It throws if one has neither. */
    static Map<String, String> defaults(YamlNode params, Map<String, String> given, Consumer<String> notices) {
        Map<String, String> defaults = new LinkedHashMap<>();
        List<Member> missing = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Member param : params.asMembers("params", FIX)) {
            String value = param.value().asText("the default of " + param.name(), FIX);
            check(param, value);
            names.add(param.name());
            if (given.containsKey(param.name())) {
                continue;
            }
            if (param.value().isNull()) {
                missing.add(param);
            } else {
                defaults.put(param.name(), value);
            }
        }
        for (String name : given.keySet()) {
            String guess = names.contains(name) ? "" : Suggestions.suggestion(name, defaults.keySet());
            if (!guess.isEmpty()) {
                notices.accept(name + " is not one of the file's parameters" + guess);
            }
        }
        if (!missing.isEmpty()) {
            throw missing(missing);
        }
        return defaults;
    }

    private static void check(Member param, String value) {
        try {
            Checks.text("the default of " + Checks.envName(param.name()), value);
        } catch (InvalidInputException e) {
            throw param.at().error(e);
        }
    }

    private static InvalidInputException missing(List<Member> params) {
        String names = params.stream().map(Member::name).collect(Collectors.joining(", "));
        String options =
                params.stream().map(param -> "--env " + param.name() + "=VALUE").collect(Collectors.joining(" "));
        return params.get(0)
                .at()
                .error(
                        params.size() == 1
                                ? "the parameter " + names + " is missing"
                                : "the parameters " + names + " are missing",
                        "Give " + options + ", or write a default after the colon.");
    }
}
