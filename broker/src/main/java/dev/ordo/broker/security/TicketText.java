package dev.ordo.broker.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A ticket as it stands in a URL. Nothing is stored for it, so it holds on any broker and through restarts.
 *
 * <p>The signature covers the token's hash, so the ticket dies with the token. Its key is the admin token, which no data
 * directory holds, so a backup is not enough to forge one.
 */
record TicketText(String tokenName, long endMillis, String signature) {
    private static final String ALGORITHM = "HmacSHA256";
    private static final Pattern FORM = Pattern.compile("([\\w.-]+)~([0-9]{1,18})~([\\w-]+)");

    static TicketText signed(String key, Caller caller, String topic, long endMillis) {
        return new TicketText(caller.token().name(), endMillis, sign(key, caller.hash(), topic, endMillis));
    }

    static Optional<TicketText> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new TicketText(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    boolean isSignedFor(String key, String tokenHash, String topic) {
        return MessageDigest.isEqual(sign(key, tokenHash, topic, endMillis).getBytes(UTF_8), signature.getBytes(UTF_8));
    }

    String text() {
        return tokenName + "~" + endMillis + "~" + signature;
    }

    private static String sign(String key, String tokenHash, String topic, long endMillis) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), ALGORITHM));
            byte[] signature = mac.doFinal((tokenHash + " " + endMillis + " " + topic).getBytes(UTF_8));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(signature);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
