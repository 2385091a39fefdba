<template>
  <p v-for="(figure, index) in figures" :key="index" @click="grow(index)">{{ figure.area() }}</p>
  <Card v-if="false" #default="{ row }">{{ row }}</Card>
</template>

<script lang="ts">
import { circle } from "@shapes";

export default {
  data: () => ({ figures: [circle(1)] }),
  computed: { first() { return this.figures[0]; } },
  methods: { grow(by: number) { this.first.describe(); } },
};
</script>
