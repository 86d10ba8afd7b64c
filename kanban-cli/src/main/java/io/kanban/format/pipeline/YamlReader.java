package io.kanban.format.pipeline;

import io.kanban.format.Suggestions;
import io.kanban.format.field.InputErrors;
import io.kanban.format.pipeline.YamlNode.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds the tree of a YAML file from the parser's events. The library's own composer has no limit on depth, and counts
 * aliases without regard to what they stand for.
 */
final class YamlReader {
    private static final int MOST_DEPTH = 100;
    private static final int MOST_VALUES = 1_000_000;
    private static final long MOST_CHARS = 64L << 20;
    private static final String MERGE = "<<";
    private static final Set<String> HARMLESS_TAGS = Set.of(
            "tag:yaml.org,2002:str",
            "tag:yaml.org,2002:int",
            "tag:yaml.org,2002:float",
            "tag:yaml.org,2002:bool",
            "tag:yaml.org,2002:seq",
            "tag:yaml.org,2002:map");

    /** A value that has an anchor, and what each use of it adds to the file. */
    private record Anchored(YamlNode node, long values, long chars, int height) {}

    private final Position.Source source;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long values;
    private long chars;
    private int deepest;

    private YamlReader(Position.Source source) {
        this.source = source;
        // The parser copies all that it has not used whenever it refills its buffer, so a small one is quadratic.
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(source.text().length() + 2)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        events = new Parse(settings).parseString(source.text()).iterator();
    }

    /** The file's one document, or null if it is empty. */
    static @Nullable YamlNode read(Position.Source source) {
        try {
            return new YamlReader(source).document();
        } catch (YamlEngineException malformed) {
            throw YamlSyntax.error(source, malformed);
        }
    }

    private @Nullable YamlNode document() {
        YamlNode root = null;
        while (events.hasNext()) {
            if (events.next() instanceof NodeEvent start) {
                YamlNode node = node(start, 1);
                if (root != null && !node.isNull()) {
                    throw node.at().error("a second document starts here", "Remove the line with --- above it.");
                }
                root = node.isNull() ? root : node;
            }
        }
        return root;
    }

    private YamlNode node(Event event, int depth) {
        Position at = YamlSyntax.position(source, event.getStartMark());
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias().getValue(), at, depth);
        }
        long valuesBefore = values;
        long charsBefore = chars;
        int deepestBefore = deepest;
        deepest = depth;
        YamlNode node;
        if (event instanceof ScalarEvent scalar) {
            refuseTag(scalar.getTag(), at);
            count(at, 1, scalar.getValue().length(), depth);
            boolean spansLines = YamlSyntax.position(source, event.getEndMark()).line() > at.line();
            node = new YamlNode.Scalar(
                    at, scalar.getValue(), scalar.isPlain() && scalar.getTag().isEmpty(), spansLines);
        } else {
            refuseTag(((CollectionStartEvent) event).getTag(), at);
            count(at, 1, 0, depth);
            node = event.getEventId() == Event.ID.MappingStart ? mapping(at, depth) : sequence(at, depth);
        }
        Anchored whole = new Anchored(node, values - valuesBefore, chars - charsBefore, deepest - depth);
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), whole));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    /** A script such as {@code ! grep x} would otherwise lose its first word, and mean the opposite. */
    private static void refuseTag(Optional<String> tag, Position at) {
        if (tag.isPresent() && !HARMLESS_TAGS.contains(tag.get())) {
            throw at.error("YAML reads a value that starts with ! as a tag, and a pipeline has none", YamlSyntax.QUOTE);
        }
    }

    private YamlNode aliased(String name, Position at, int depth) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            throw at.error(
                    "the alias " + InputErrors.quoted("*" + name) + " names no complete value above it"
                            + Suggestions.suggestion(name, anchors.keySet()),
                    "Mark a value with &NAME before *NAME uses it. Put text that starts with * in quotes.");
        }
        count(at, anchored.values(), anchored.chars(), depth + anchored.height());
        return anchored.node();
    }

    private void count(Position at, long moreValues, long moreChars, int depth) {
        values += moreValues;
        chars += moreChars;
        deepest = Math.max(deepest, depth);
        if (depth > MOST_DEPTH) {
            throw at.error("this is nested deeper than the limit of " + MOST_DEPTH, null);
        }
        if (values > MOST_VALUES || chars > MOST_CHARS) {
            throw at.error(
                    "with its aliases written out, the file passes the limit of "
                            + (values > MOST_VALUES ? "1,000,000 names and values" : "64 MiB"),
                    "Use a matrix for tasks that are alike, or import JSON Lines.");
        }
    }

    private YamlNode sequence(Position at, int depth) {
        List<YamlNode> items = new ArrayList<>(0);
        for (Event next = events.next(); next.getEventId() != Event.ID.SequenceEnd; next = events.next()) {
            items.add(node(next, depth + 1));
        }
        return new YamlNode.Sequence(at, items);
    }

    private YamlNode mapping(Position at, int depth) {
        Map<String, Member> members = new LinkedHashMap<>(4);
        for (Event next = events.next(); next.getEventId() != Event.ID.MappingEnd; next = events.next()) {
            YamlNode key = node(next, depth + 1);
            String name = key.asText("a key", "Put a value that starts with { or [ in quotes.");
            Member earlier = members.put(name, new Member(name, key.at(), node(events.next(), depth + 1)));
            if (earlier != null) {
                throw key.at()
                        .error(
                                InputErrors.quoted(name) + " is given twice; it is also on line "
                                        + earlier.at().line(),
                                "Remove or rename one of them.");
            }
        }
        Member merge = members.remove(MERGE);
        for (YamlNode merged :
                merge == null ? List.<YamlNode>of() : merge.value().asItems()) {
            merged.asMembers("what << merges", "Write it like <<: *NAME.")
                    .forEach(member -> members.putIfAbsent(member.name(), member));
        }
        return new YamlNode.Mapping(at, members);
    }
}
