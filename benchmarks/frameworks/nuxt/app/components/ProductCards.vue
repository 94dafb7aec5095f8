<script setup>
defineProps(['products', 'folder']);
</script>

<template>
  <div class="cards">
    <NuxtLink v-for="product in products" :key="product.slug" :to="`${folder}/${product.slug}`" class="card">
      <h3>{{ product.name }}</h3>
      <span>${{ product.price.toFixed(2) }}</span>
    </NuxtLink>
  </div>
</template>
