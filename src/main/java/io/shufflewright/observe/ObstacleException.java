package io.shufflewright.observe;

import io.shufflewright.observe.Observation.Unseen;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;

/** A failure whose kind is already known, on its way to becoming an {@link Unseen}. */
public final class ObstacleException extends IOException {
    private final Obstacle obstacle;

    public ObstacleException(Obstacle obstacle, String reason) {
        super(reason);
        this.obstacle = obstacle;
    }

    /** Classifies a failed call by the first cause that says something definite. */
    public static <T> Unseen<T> unseen(Throwable failure) {
        Obstacle otherwise = Obstacle.BAD_REPLY;
        String reason = "";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            reason = firstLine(cause);
            if (cause instanceof ObstacleException known) {
                return new Unseen<>(known.obstacle, reason);
            } else if (reason.contains("Too many open files") || cause instanceof BindException) {
                return new Unseen<>(Obstacle.LOCAL, "this machine ran out of open files (ulimit -n) or ports");
            } else if (cause instanceof UnknownHostException) {
                return new Unseen<>(Obstacle.UNKNOWN_HOST, "the host name does not resolve");
            } else if (cause instanceof InterruptedIOException || reason.contains("Connection timed out")) {
                return Observation.timedOut();
            } else if (cause instanceof ConnectException && !reason.contains("unreachable")) {
                return new Unseen<>(Obstacle.REFUSED, "the connection was refused");
            } else if (cause instanceof CertificateException) {
                return new Unseen<>(
                        Obstacle.UNTRUSTED,
                        reason.startsWith("PKIX path building failed")
                                ? "its certificate is not signed by an authority that this machine trusts"
                                : "its certificate is not trusted: "
                                        + reason.replaceAll("(\\w+\\.)+\\w+Exception: ", ""));
            } else if (cause instanceof SocketException) {
                otherwise = Obstacle.UNREACHABLE;
            }
        }
        return new Unseen<>(
                otherwise,
                (otherwise == Obstacle.UNREACHABLE ? "the connection failed: " : "the call failed: ") + reason);
    }

    private static String firstLine(Throwable failure) {
        String message = Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
        String line = message.lines().findFirst().orElse("").replaceFirst("\\.$", "");
        return line.length() > 300 ? line.substring(0, 300) + "..." : line;
    }
}
