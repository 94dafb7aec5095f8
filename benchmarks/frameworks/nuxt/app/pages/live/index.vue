<script setup>
const skip = ref(0);
const {data} = await useFetch('/api/products', {query: {skip}});
</script>

<template>
  <main>
    <ProductCards :products="data.items" folder="/live" />
    <button :disabled="skip + 8 >= data.total" @click="skip += 8">Next page</button>
  </main>
</template>
