<?php
use Bus\Depot\Fleet;
use function Bus\Parts\log_start;

try {
    Fleet::open('Leeds')->check(fn($engine) => $engine->start());
    [$first] = [new Bus\Parts\Diesel()];
    $first->start();
} catch (\RuntimeException $error) {
    log_start(match (true) { default => \Bus\Parts\Fuel::Diesel });
}
