package io.kanban.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** One line of the table. */
record Figure(String work, String ours, String theirs, String ratio, String target, boolean met) {
    static final List<String> HEADING =
            List.of("| Row | Work | kanban | Compared with | Ratio | Target | Met |", "|---|---|---|---|---|---|---|");

    /** A cost: ours divided by theirs may be at most {@code limit}. */
    static Figure atMost(double limit, String work, String unit, double ours, String peer, double theirs) {
        return compare(work, unit, ours, peer, theirs, "ratio ≤ " + number(limit), ours / theirs <= limit);
    }

    /** A rate of tasks: ours divided by theirs must be at least {@code limit}. */
    static Figure atLeast(double limit, String work, double ours, String peer, double theirs) {
        return compare(work, "/s", ours, peer, theirs, "ratio ≥ " + number(limit), ours / theirs >= limit);
    }

    /** A comparison that has no target, such as that with the bare limit. */
    static Figure beside(String work, String unit, double ours, String peer, double theirs) {
        return compare(work, unit, ours, peer, theirs, "", true);
    }

    private static Figure compare(
            String work, String unit, double ours, String peer, double theirs, String target, boolean met) {
        return new Figure(
                work, number(ours) + unit, peer + " " + number(theirs) + unit, number(ours / theirs), target, met);
    }

    /** Three significant digits. */
    static String number(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    String markdown(String row) {
        String verdict = target.isEmpty() ? "" : met ? "yes" : "**no**";
        return "| " + String.join(" | ", row, work, ours, theirs, ratio, target, verdict) + " |";
    }
}
