import {useEffect, useState} from 'react';

export function useSearch(question) {
  const [answer, setAnswer] = useState();
  const body = JSON.stringify(question);
  useEffect(() => {
    if (body === '{}') return;
    const options = {method: 'POST', headers: {'Content-Type': 'application/json'}, body};
    fetch('/api/search', options).then(response => response.json()).then(setAnswer);
  }, [body]);
  return answer;
}
