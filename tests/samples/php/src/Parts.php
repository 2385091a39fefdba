<?php
namespace Bus\Parts;

interface Engine { public function start(): void; }

trait Noisy { public function noise(int $times = 1): string { return str_repeat("!", $times); } }

class Horn { use Noisy { noise as sound; } }

enum Fuel: string { case Diesel = 'd'; }

class Diesel implements Engine
{
    const FUEL = Fuel::Diesel;
    public function start(): void { log_start(self::FUEL); }
}

function log_start(Fuel $fuel) { echo "started on {$fuel->value}"; }
