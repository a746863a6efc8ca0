package io.shufflewright.report;

import io.shufflewright.check.Measurement;
import io.shufflewright.check.Report;
import io.shufflewright.check.Status;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A report that fits one screen however many nodes there are, unless everything is asked for. */
final class TextPrinter {
    /** Messages that quote a node's own evidence do not fold, so only a few of each check are shown. */
    private static final int VARIANTS_SHOWN = 3;

    private static final int MANY_VARIANTS = 10;

    /** Up to this many entries, passes are printed in full. */
    private static final int SHORT_REPORT = 8;

    private static final int LINE_WIDTH = 100;

    private final Report report;
    private final Writer out;
    private final Colours colours;
    private final boolean everything;
    private final FindingsText text;

    TextPrinter(Report report, Writer out, Colours colours, boolean everything) {
        this.report = report;
        this.out = out;
        this.colours = colours;
        this.everything = everything;
        this.text = new FindingsText(out, colours, everything);
    }

    void print() throws IOException {
        List<Fold> folds = Fold.of(report.findings());
        boolean inFull = everything || folds.size() <= SHORT_REPORT;
        Set<String> nodes = new HashSet<>(report.nodes());
        Set<String> shown = new HashSet<>();
        List<Fold> quiet = new ArrayList<>();
        for (List<Fold> variants : Fold.byCheck(folds)) {
            Status status = variants.get(0).first().status();
            if ((status == Status.OK && !inFull) || (status == Status.SKIPPED && !everything)) {
                quiet.add(variants.get(0));
            } else {
                printVariants(variants, !inFull && variants.size() > VARIANTS_SHOWN && isPerNode(variants, nodes));
                shown.add(variants.get(0).first().check().id());
            }
        }
        printIds(Status.OK, quiet, shown);
        printIds(Status.SKIPPED, quiet, shown);
        printMeasurements();
        Status overall = report.status();
        out.write((folds.isEmpty() ? "" : "\n") + colours.bold(colours.of(overall, overall.name())) + ": "
                + new Summary(report).sentence() + ".\n");
    }

    /** Findings about files are never left out, unless there are some for each of many nodes. */
    private static boolean isPerNode(List<Fold> variants, Set<String> nodes) {
        return !nodes.isEmpty() && (variants.size() > MANY_VARIANTS || nodes.containsAll(Fold.subjectsOf(variants)));
    }

    private void printVariants(List<Fold> variants, boolean shorten) throws IOException {
        // A fix of its own marks another kind of fault, and not just other evidence of the same.
        Set<String> fixes = new HashSet<>();
        List<Fold> others = new ArrayList<>();
        for (Fold fold : variants) {
            if (!shorten
                    || (fixes.size() < VARIANTS_SHOWN && fixes.add(fold.first().fix()))) {
                text.entry(fold);
            } else {
                others.add(fold);
            }
        }
        if (!others.isEmpty()) {
            text.note("Also, with other details (see --all): " + FindingsText.few(Fold.subjectsOf(others)));
        }
    }

    private void printIds(Status status, List<Fold> quiet, Set<String> shown) throws IOException {
        Set<String> ids = new LinkedHashSet<>();
        for (Fold fold : quiet) {
            if (fold.first().status() == status) {
                ids.add(fold.first().check().id());
            }
        }
        ids.removeAll(shown);
        String label = text.label(status);
        StringBuilder line = new StringBuilder();
        for (String id : ids) {
            if (line.length() + id.length() > LINE_WIDTH - FindingsText.INDENT.length() - 2) {
                out.write(label + line + ",\n");
                label = FindingsText.INDENT;
                line.setLength(0);
            }
            line.append(line.isEmpty() ? "" : ", ").append(id);
        }
        if (!line.isEmpty()) {
            out.write(label + line + "\n");
        }
    }

    private void printMeasurements() throws IOException {
        List<Measurement> shown = report.measurements().stream()
                .filter(measurement -> everything || measurement.hasThreshold())
                .toList();
        int width = shown.stream()
                .mapToInt(measurement -> measurement.label().length())
                .max()
                .orElse(0);
        out.write(shown.isEmpty() ? "" : "\n");
        for (Measurement measurement : shown) {
            String value = Figures.withUnit(measurement.value(), measurement.unit());
            String gap = " ".repeat(width - measurement.label().length() + Math.max(2, 11 - value.length()));
            String thresholds = Figures.thresholds(measurement);
            out.write(SafeText.line(measurement.label()) + gap + colours.of(measurement.status(), value)
                    + (thresholds.isEmpty() ? "" : "  " + colours.dim(thresholds)) + "\n");
        }
    }
}
