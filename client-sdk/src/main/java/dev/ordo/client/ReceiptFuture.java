package dev.ordo.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The future of one send. The event loop may not complete it, as that would run the application's callbacks there. But
 * going through the callback thread costs a writer that waits for each record a hand-off on every one. So a thread that
 * waits here leaves a mailbox: the loop puts the receipt in that, and the waiter completes the future itself.
 */
final class ReceiptFuture extends CompletableFuture<Receipt> {
    private final Callbacks callbacks;
    private volatile @Nullable CompletableFuture<@Nullable Receipt> mailbox;

    ReceiptFuture(Callbacks callbacks) {
        this.callbacks = callbacks;
    }

    /** Returns whether a waiting thread has taken it upon itself to complete this future. Runs no callback. */
    boolean handToWaiter(Receipt receipt) {
        CompletableFuture<@Nullable Receipt> waiter = mailbox;
        return waiter != null && waiter.complete(receipt);
    }

    @Override
    public Receipt join() {
        if (!isDone()) {
            CompletableFuture<@Nullable Receipt> own = openMailbox();
            own.join();
            closeMailbox(own);
        }
        return super.join();
    }

    @Override
    public Receipt get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            CompletableFuture<@Nullable Receipt> own = openMailbox();
            try {
                own.get();
            } finally {
                closeMailbox(own);
            }
        }
        return super.get();
    }

    @Override
    public Receipt get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!isDone()) {
            CompletableFuture<@Nullable Receipt> own = openMailbox();
            try {
                own.get(timeout, unit);
            } finally {
                closeMailbox(own);
            }
        }
        return super.get();
    }

    private CompletableFuture<@Nullable Receipt> openMailbox() {
        callbacks.requireOtherThread("wait for another send");
        CompletableFuture<@Nullable Receipt> own = new CompletableFuture<>();
        whenComplete((receipt, failure) -> own.complete(null));
        mailbox = own;
        return own;
    }

    /** Even a waiter that gives up must pass on a receipt that has just arrived, since nobody else will. */
    private void closeMailbox(CompletableFuture<@Nullable Receipt> own) {
        own.complete(null);
        Receipt receipt = own.join();
        if (receipt != null) {
            complete(receipt);
        }
    }
}
