<?php
namespace Bus\Depot;

use Bus\Parts\{Engine, Horn as Hooter};

/**
 * @template T of Engine
 * @implements \IteratorAggregate<int, T>
 * @method static self open(string $town)
 */
final class Fleet implements \IteratorAggregate
{
    /** @var array{main: T, spare?: T} */
    private array $engines = [];

    public function __construct(private readonly ?Hooter $horn = null) {}

    #[\Override]
    public function getIterator(): \Generator
    {
        yield from $this->engines;
    }

    /** @param callable(T): bool $test */
    public function check(callable $test): static
    {
        foreach ($this->engines as $name => $engine) {
            if (!$engine instanceof Engine) {
                continue;
            }
            $test($engine) ? $engine->start() : $this->horn?->sound(times: 2);
        }
        return new static();
    }
}
