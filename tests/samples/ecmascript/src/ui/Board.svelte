<script>
  import { circle } from "@shapes";
  import Board from "./Board.svelte";

  let figures = [circle(1)];
  const load = async () => circle(2);
</script>

{#each figures as figure, index (index)}
  {@const area = figure.area()}
  <Board {area} on:click={() => figure.describe()} let:row />
{/each}
{#await load()}...{:then figure}{figure.area()}{:catch error}{error}{/await}
{#snippet row(figure)}{figure}{/snippet}
