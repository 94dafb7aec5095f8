<script setup>
defineProps(['product']);
const at = ref(0);
</script>

<template>
  <article>
    <h1>{{ product.name }}</h1>
    <strong>${{ product.price.toFixed(2) }}</strong>
    <p>{{ product.description }}</p>
    <button @click="at = (at + 1) % product.variants.length">Colour: {{ product.variants[at].colour }}</button>
  </article>
</template>
