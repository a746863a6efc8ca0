package io.shufflewright.config;

import io.shufflewright.config.XmlProperty.Slot;
import io.shufflewright.problem.BadInputException;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splices values into the text of a Hadoop file, in that file's own layout. */
final class XmlEditor {
    private static final Pattern INNER_INDENT = Pattern.compile("[\r\n]([ \t]*+)<name");
    private static final Pattern TAG_NAME = Pattern.compile("<([^\\s/>]++)");

    private final String text;
    private final CharsetEncoder encoder;
    private final XmlScanner.Scan scan;
    private final String lineEnd;

    XmlEditor(XmlText source, XmlScanner.Scan scan) {
        this.text = source.text();
        this.encoder = source.charset().newEncoder();
        this.scan = scan;
        this.lineEnd = Splice.lineEndOf(text);
    }

    /** {@code deciding} has the property in force for each of the keys that the file sets. */
    String textWith(Map<String, String> values, Map<String, XmlProperty> deciding) {
        List<Splice> splices = new ArrayList<>();
        StringBuilder added = new StringBuilder();
        values.forEach((key, value) -> {
            XmlProperty property = deciding.get(key);
            if (property != null && property.slot() != null) {
                splices.add(fill(property.slot(), value));
            } else if (property != null && property.isFinal()) {
                throw new BadInputException(
                        property.setting().where(),
                        "makes " + key + " final in an include or entity, so no edit of the main file can change it.",
                        "Set it to '" + Secrets.redact(key, value) + "' there, or remove <final>.");
            } else {
                added.append(newProperty(key, value));
            }
        });
        if (!added.isEmpty()) {
            splices.add(beforeRootEnd(added.toString()));
        }
        return Splice.apply(text, splices);
    }

    private Splice fill(Slot slot, String value) {
        String replacement = switch (slot.form()) {
            case CONTENT -> escape(value, false);
            case NEW_ELEMENT -> "<value>" + escape(value, false) + "</value>";
            case ATTRIBUTE -> escape(value, true);
            case NEW_ATTRIBUTE -> " value=\"" + escape(value, true) + "\"";
        };
        return new Splice(slot.start(), slot.end(), replacement);
    }

    private String newProperty(String key, String value) {
        String outer = "  ";
        String inner = "    ";
        if (scan.sample().isPresent()) {
            Slot sample = scan.sample().get();
            outer = text.substring(indentStart(sample.start()), sample.start());
            Matcher name = INNER_INDENT.matcher(text).region(sample.start(), sample.end());
            inner = name.find() ? name.group(1) : outer + "  ";
        }
        return String.join(
                lineEnd,
                outer + "<property>",
                inner + "<name>" + escape(key, false) + "</name>",
                inner + "<value>" + escape(value, false) + "</value>",
                outer + "</property>",
                "");
    }

    private Splice beforeRootEnd(String lines) {
        int tag = scan.rootEnd();
        if (scan.rootIsEmptyTag()) {
            Matcher name = TAG_NAME.matcher(text).region(tag, text.length());
            String root = name.lookingAt() ? name.group(1) : "configuration";
            int slash = text.indexOf("/>", tag);
            return new Splice(slash, slash + 2, ">" + lineEnd + lines + "</" + root + ">");
        }
        int indent = indentStart(tag);
        boolean startsLine = "\r\n".indexOf(text.charAt(indent - 1)) >= 0;
        return startsLine ? new Splice(indent, indent, lines) : new Splice(tag, tag, lineEnd + lines);
    }

    private int indentStart(int position) {
        int start = position;
        while (start > 0 && " \t".indexOf(text.charAt(start - 1)) >= 0) {
            start--;
        }
        return start;
    }

    private String escape(String value, boolean inAttribute) {
        StringBuilder escaped = new StringBuilder();
        for (int codePoint : value.codePoints().toArray()) {
            String character = Character.toString(codePoint);
            switch (codePoint) {
                case '&' -> escaped.append("&amp;");
                case '<' -> escaped.append("&lt;");
                case '>' -> escaped.append("&gt;");
                case '"' -> escaped.append(inAttribute ? "&quot;" : character);
                case '\'' -> escaped.append(inAttribute ? "&apos;" : character);
                default ->
                    escaped.append(
                            Character.isISOControl(codePoint) || !encoder.canEncode(character)
                                    ? "&#" + codePoint + ";"
                                    : character);
            }
        }
        return escaped.toString();
    }
}
