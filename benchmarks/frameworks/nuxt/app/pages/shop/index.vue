<script setup>
const route = useRoute();
const page = computed(() => Number(route.query.page ?? 1));
const {data} = await useFetch('/api/products', {query: {skip: computed(() => (page.value - 1) * 8)}});
</script>

<template>
  <main>
    <h1>All lamps</h1>
    <ProductCards :products="data.items" folder="/shop" />
    <button :disabled="page * 8 >= data.total" @click="navigateTo({query: {page: page + 1}})">Next page</button>
    <NuxtLink v-for="number in Math.ceil(data.total / 8)" :key="number" :to="{query: {page: number}}">{{ number }}</NuxtLink>
  </main>
</template>
