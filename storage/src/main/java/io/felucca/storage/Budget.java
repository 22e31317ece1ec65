package io.felucca.storage;

import java.time.Duration;

/**
 * How far transactions and results may go.
 *
 * @param lockTimeout how long a statement waits for another transaction
 * @param transactionBytes the most that one transaction's changes may hold until its commit
 * @param historyBytes the most of old rows that are kept for results which are still open
 */
public record Budget(Duration lockTimeout, long transactionBytes, long historyBytes) {
    public static Budget standard() {
        long heap = Runtime.getRuntime().maxMemory();
        return new Budget(Duration.ofSeconds(10), heap / 2, heap / 8);
    }
}
